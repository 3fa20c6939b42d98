"""The AsyncAPI document, made from the classes that the messages themselves are made from."""

from croupier.asyncapi.channels import document

__all__ = ["document"]
