"""The office: a client of the broker that keeps the floor's archive and serves its pages."""
