"""Holds the daemon's replies against schema/openapi.yaml."""

from __future__ import annotations

import functools
import json
import re
from pathlib import Path
from typing import Any

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]
DOCUMENT = yaml.load((ROOT / "schema/openapi.yaml").read_text(), yaml.CSafeLoader)
METHODS = ("get", "put", "post", "patch", "delete")

# (method, path template) -> the operation's description
OPERATIONS = {(method.upper(), template): item[method]
              for template, item in DOCUMENT["paths"].items()
              for method in METHODS if method in item}
PATTERNS = {template: re.compile(re.sub(r"\{\w+\}", "[^/]+", template) + "/?")
            for template in DOCUMENT["paths"]}


def follow(reference: str) -> Any:
    return functools.reduce(lambda node, key: node[key], reference.split("/")[1:], DOCUMENT)


def inline(node: Any) -> Any:
    """Resolves references beforehand, since jsonschema's resolver is not thread-safe."""
    if isinstance(node, list):
        return [inline(item) for item in node]
    if not isinstance(node, dict):
        return node
    rest = {key: inline(value) for key, value in node.items() if key != "$ref"}
    if "$ref" not in node:
        return rest
    target = inline(follow(node["$ref"]))
    return {"allOf": [target, rest]} if rest else target


@functools.lru_cache(maxsize=None)
def validators(method: str, template: str | None, status: int) -> dict[str, Any]:
    """By content type; None for a type that is not JSON."""
    if status >= 400:
        response = follow("#/components/responses/Problem")
    else:
        responses = OPERATIONS[method, template or ""]["responses"]
        assert str(status) in responses, f"openapi.yaml has no {status} for {method} {template}"
        response = responses[str(status)]
    return {kind: jsonschema.Draft202012Validator(inline(media["schema"])) if media else None
            for kind, media in response.get("content", {}).items()}


def check_reply(method: str, path: str, status: int, content_type: str, body: bytes) -> None:
    path = path.partition("?")[0]
    if method in ("HEAD", "OPTIONS") or path == "/" or path.startswith("/dashboard"):
        return
    template = next((name for name, pattern in PATTERNS.items() if pattern.fullmatch(path)), None)
    assert status >= 400 or (method, template) in OPERATIONS, f"openapi.yaml lacks {method} {path}"
    allowed = validators(method, template, status)
    if not allowed:
        assert not body, f"{method} {path} should have no body"
        return
    kind = content_type.partition(";")[0]
    assert kind in allowed, f"{method} {path} answered {status} with {kind}: {body[:200]!r}"
    if allowed[kind]:
        fault = jsonschema.exceptions.best_match(allowed[kind].iter_errors(json.loads(body)))
        assert not fault, f"{method} {path} departs from openapi.yaml: {fault}"
