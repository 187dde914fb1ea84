"""Where pygls is too slow, or leaves a request without an answer."""

from typing import Any

import attrs
from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.protocol import JsonRPCResponseMessage, LanguageServerProtocol, default_converter


def converter() -> Converter:
    """Workers' results are JSON already, and cattrs would go through every number in them."""
    found: Converter = default_converter()  # type: ignore[no-untyped-call, unused-ignore]
    for message in JsonRPCResponseMessage, types.PublishDiagnosticsNotification:
        found.register_unstructure_hook(message, lambda each: attrs.asdict(each, recurse=False))
    return found


class Protocol(LanguageServerProtocol):
    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=JsonRpcInvalidParams().to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        if self.is_shut_down and hasattr(message, "id") and hasattr(message, "method"):
            error = JsonRpcInvalidRequest("the server has been shut down")
            self._send_response(message.id, error=error.to_response_error())
        else:
            super().handle_message(message)

    def as_json(self, parameters: object) -> dict[str, Any]:
        found: dict[str, Any] = self._converter.unstructure(parameters)
        return found
