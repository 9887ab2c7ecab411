"""The way from a hash unit straight to the host."""

from collections.abc import Mapping
from dataclasses import dataclass

from ringsmith.compiler.fabric import Stage
from ringsmith.compiler.jobs import End, Routine
from ringsmith.compiler.language import Bytes
from ringsmith.compiler.unit import WORD, Payload, Port, Report, Wipe, stream_in
from ringsmith.design import Field
from ringsmith.protocol import MOST_DIGEST_BYTES
from ringsmith.units.hash import Hash, HashSteps, MessageUnit


@dataclass(frozen=True)
class DigestAnswer(Stage):
    """Lies on the link to the host."""

    payload: Payload = WORD

    has_wipe = False

    @property
    def module(self) -> str:
        return "rs_digest_answer"

    @property
    def ports(self) -> Mapping[str, Port]:
        return {**super().ports, "digest": stream_in("digest").but(masked=True)}

    @property
    def reports(self) -> Mapping[str, Report]:
        return {"sent_o": Report.SENT}

    def wipe(self, routine: Routine) -> Wipe:
        return Wipe(alone=1)


class AnswerSteps(HashSteps):
    def answer_hash(self, function: Hash, size: int = 0) -> None:
        """Send ``function`` of the host's message. With no ``size``, the header gives it: the job
        is for the most, and the port ends the command once it has enough."""
        into, most = self.bind(DigestAnswer).end("digest"), size or MOST_DIGEST_BYTES
        job = self.squeeze("the digest", function, Bytes(), most, into=into, message=True)
        self.connect(self.bind(MessageUnit).end("out"), End(job.unit, "message"))
        self.routine.takes_message, self.routine.sized = True, not size
        self.routine.response.append(Field("digest", 0, size))
