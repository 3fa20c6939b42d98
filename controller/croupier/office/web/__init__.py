"""The office's web server: its sign-in, and what each page asks of it."""
