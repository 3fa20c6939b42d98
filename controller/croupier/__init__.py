"""The service that runs one baccarat table."""
