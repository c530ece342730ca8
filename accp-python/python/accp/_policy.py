"""Policy hooks, which a decoder and an adapter each keep in `PolicyHooks`."""

from collections.abc import Callable

from accp._model import AgentMessage
from accp.errors import WrongTypeError

PolicyHook = Callable[[AgentMessage], AgentMessage | None]


class PolicyHooks(list[PolicyHook]):
    def __call__(self, message: AgentMessage) -> AgentMessage:
        """The message as the hooks leave it, one after the other."""
        for hook in self:
            verdict = hook(message)
            if isinstance(verdict, AgentMessage):
                message = verdict
            elif verdict is not None:
                # `False` above all must not let a message pass.
                found = type(verdict).__name__
                raise WrongTypeError(f"E1903: a policy hook must raise, or return a message or None, not `{found}`")
        return message
