"""The local stack: PostGIS, Redis, a worker and the server, started on demand."""
