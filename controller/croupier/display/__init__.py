"""Scoreboards and a pit overview for every table on a broker, known through MQTT alone."""
