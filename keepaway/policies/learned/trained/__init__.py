"""The policies that `keepaway train` makes: networks, tile codings and tactics."""
