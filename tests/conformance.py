"""Checks messages against the AsyncAPI document. Here, a field that it omits is a failure too."""

import json
from functools import cache

from jsonschema import Draft7Validator, ValidationError, validators

from croupier.asyncapi import document

REMEMBERED_MAX = 50_000


class Conformance:
    def __init__(self):
        made = document()
        self.channels = {name: list(each["messages"]) for name, each in made["channels"].items()}
        self._schemas = made["components"]["schemas"]
        # Most of each message has been seen before, in another or by another client.
        self._passed = set()
        keywords = {"$ref": self._ref, "oneOf": self._one_of, "properties": _only_these}
        self._validator = validators.extend(Draft7Validator, keywords)({})

    def check(self, topic, body):
        """Gives the name of the message that `body` is."""
        found = self._errors_by_name(self.channels[topic.partition("/")[0]], body)
        if [] not in found.values():
            errors = min(found.values(), key=len, default=[])
            causes = [f"{error.json_path}: {error.message[:300]}" for error in errors[:3]]
            raise AssertionError(
                f"A message on {topic} is not as the AsyncAPI document has it: "
                f"{causes or 'its type is unknown'} in {json.dumps(body)[:500]}"
            )
        return next(name for name, errors in found.items() if not errors)

    def _errors_by_name(self, names, body):
        found = {}
        for name in names:
            schema = self._schemas[name]
            kind = schema["properties"].get("type", {}).get("const")
            if kind == body.get("type"):
                found[name] = list(self._ref(self._validator, name, body, None))
                if not found[name]:
                    break
        return found

    def _ref(self, validator, ref, instance, _schema):
        name = ref.rpartition("/")[2]
        key = hash((name, repr(instance)))
        if key not in self._passed:
            errors = list(validator.descend(instance, self._schemas[name]))
            yield from errors
            if len(self._passed) > REMEMBERED_MAX:
                self._passed.clear()
            if not errors:
                self._passed.add(key)

    def _one_of(self, _validator, choices, instance, _schema):
        names = [choice["$ref"].rpartition("/")[2] for choice in choices]
        found = self._errors_by_name(names, instance)
        if [] not in found.values():
            yield from min(found.values(), key=len, default=[ValidationError("unknown type")])


def _only_these(validator, properties, instance, schema):
    yield from Draft7Validator.VALIDATORS["properties"](validator, properties, instance, schema)
    if isinstance(instance, dict) and (undeclared := instance.keys() - properties.keys()):
        yield ValidationError(f"undeclared fields {sorted(undeclared)}")


@cache
def conformance():
    return Conformance()
