"""`croupier asyncapi` and `croupier openapi`"""

import json


def asyncapi() -> None:
    """Print the AsyncAPI document of every MQTT topic and message."""
    from croupier.asyncapi import document

    print(json.dumps(document(), indent=2))


def openapi() -> None:
    """Print the OpenAPI document of the calls that a table makes to the casino's wallet."""
    from croupier.wallet.openapi import document

    print(json.dumps(document(), indent=2))
