"""`croupier asyncapi`"""

import json


def asyncapi() -> None:
    """Print the AsyncAPI document of every MQTT topic and message."""
    from croupier.asyncapi import document

    print(json.dumps(document(), indent=2))
