"""Arguments in, tables out. Whatever a command does, a function in `keepaway.apps` does."""
