"""The server's protocol over UDP: a server for real clients, and clients for a real server."""
