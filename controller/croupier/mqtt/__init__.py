"""MQTT: the connection, the table's topics on it, and the embedded broker."""
