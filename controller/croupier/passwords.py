"""Passwords for the embedded broker. They are long and random, so a fast hash guards them."""

import hashlib
import hmac
import re
import secrets


def new_password() -> str:
    return secrets.token_hex(16)


def digest(password: str) -> str:
    return f"sha256:{hashlib.sha256(password.encode()).hexdigest()}"


def matches(password: str, known: str) -> bool:
    return hmac.compare_digest(digest(password), known)


def check_digest(text: str) -> str:
    if not re.fullmatch("sha256:[0-9a-f]{64}", text):
        raise ValueError("is not a password's hash. Remove it, and run `croupier password`.")
    return text
