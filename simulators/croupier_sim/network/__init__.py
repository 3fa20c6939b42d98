"""Serial lines, brokers and MQTT clients, and what can go wrong with them."""
