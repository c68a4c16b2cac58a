"""How a proof gives up."""


class Stuck(Exception):
    """A step that cannot be justified. The routine is then not proved."""

    def __init__(self, reason: str, at: object = None) -> None:
        super().__init__(reason)
        self.reason, self.at = reason, at
        """The instruction, if one is to blame."""


def no_model() -> Stuck:
    return Stuck("the prover has no model of this instruction")
