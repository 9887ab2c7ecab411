"""The NTT, and the stages that may stand around it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ringsmith.compiler.fabric import FIFO_WIPE, Stage
from ringsmith.compiler.jobs import HOP, Job, Queues, Routine
from ringsmith.compiler.language import Domain, Poly, Ring
from ringsmith.compiler.structs import VALID, Field, Struct
from ringsmith.compiler.tracer import Tracer
from ringsmith.compiler.unit import (
    Constant,
    Limit,
    Parameter,
    Payload,
    Port,
    Report,
    Table,
    Unit,
    Wipe,
    stream_in,
    stream_out,
)
from ringsmith.units import reductions, twiddles

NTT_JOB = Struct("ntt_job_t", "Transform one polynomial.", VALID, Field("inverse"))
REVERSAL_JOB = Struct("reversal_job_t", "Pass one polynomial on.", VALID, Field("reverse"))

PIPELINE_LATENCY = {4: 150, 8: 106}  # roughly, by the lanes of rs_ntt_pipeline


def butterfly_wipe(q: int, reduction: str) -> int:
    """Return the most cycles through rs_butterfly: two of sums, two of a product, and the rest."""
    return 4 + reductions.find_reduction(reduction, q).longest(q)


def engine_wipe(rows: int, q: int, reduction: str) -> int:
    """Return the wipe of rs_ntt_engine. It sweeps the rows of its RAM while zeros pass through the
    butterflies; two registers lie before either, and two after."""
    return max(rows, butterfly_wipe(q, reduction)) + 4


@dataclass(frozen=True)
class Ntt(Unit):
    ring: Ring
    lanes: int = 4
    butterflies: int = 0  # of an in-place engine; 0 for the pipeline
    reduction: str = "table"
    engines: int = 1  # in-place ones that work side by side
    root: int = 0  # of unity, if not the smallest
    sweeps: bool = False  # its deep RAMs finish their wipe beside the next command
    gapless: bool = False  # the pipeline's polynomials follow with no idle cycle, as on eight lanes

    job_types = (NTT_JOB,)
    linear = True

    @property
    def module(self) -> str:
        return "rs_ntt_unit" if self.engines == 1 else "rs_ntt_bank"

    @property
    def payload(self) -> Payload:
        return Payload(self.lanes, self.ring.bits, self.ring.n)

    @property
    def pipeline_lanes(self) -> int:
        """Each of the pipeline's two memories holds as many polynomials as it has lanes."""
        return max(4, self.lanes)

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        q, n = self.ring.q, self.ring.n
        layers = twiddles.most_layers(q, n)
        words = twiddles.twiddle_words(q, n, layers, self.reduction, self.root)
        about = "zeta^BitRev(i), then half of each one's inverse, over the reduction's scale."
        return {
            **({"Engines": self.engines} if self.engines > 1 else {}),
            "Q": q,
            "N": n,
            "Layers": layers,
            "Lanes": self.lanes,
            "Butterflies": self.butterflies,
            "Reduction": f"rs_arith_pkg::{reductions.find_reduction(self.reduction, q).enumerator}",
            **({"Sweeps": "1'b1"} if self.sweeps and not self.butterflies else {}),
            **({"Gapless": "1'b1"} if self.gapless and not self.butterflies else {}),
            "Twiddles": Constant("Twiddles", about, self.ring.bits, tuple(words)),
        }

    def shared_sources(self, units: Sequence[Unit]) -> Mapping[str, str]:
        return reductions.reduction_sources(u.reduction for u in units if isinstance(u, Ntt))

    @property
    def ports(self) -> Mapping[str, Port]:
        return {"in": stream_in("in", self.payload), "out": stream_out("out", self.payload)}

    @property
    def reports(self) -> Mapping[str, Report]:
        return {"busy_o": Report.BUSY}

    def moving_cycles(self, domain: Domain) -> int:
        """Return the least cycles in which a polynomial goes in, or comes out."""
        return self.payload.beats

    @property
    def engine_cycles(self) -> int:
        """Roughly, of one transform in place."""
        return self.ring.n // 2 * (self.ring.n.bit_length() - 2) // self.butterflies

    def wipe(self, routine: Routine) -> Wipe:
        """Both forms write their own zeros, and clear their output first. The pipeline sweeps its
        two memories, of n rows each. Meanwhile wipe_i passes down its stages, a cycle for each, and
        their zeros fill the commutators, of which the longest holds half a polynomial."""
        if self.butterflies:
            rows = self.ring.n // self.butterflies
            return Wipe(engine_wipe(rows, self.ring.q, self.reduction) + 1, fed=2, output=2)
        n, stage = self.ring.n, butterfly_wipe(self.ring.q, self.reduction)
        chain = n.bit_length() + 1 + max(n // (2 * self.pipeline_lanes), stage)
        if self.sweeps:
            return Wipe(alone=chain, fed=2, output=6, swept=max(0, n + 2 - chain))
        return Wipe(alone=max(n + 2, chain), fed=2, output=6)

    def limits(self, queues: Queues) -> Iterator[Limit]:
        loads, results = queues.get(self.name, []), queues.get(f"{self.name}.out", [])
        # The pipeline takes all but one of what each memory holds before a polynomial must leave.
        places = self.engines if self.butterflies else 2 * (self.pipeline_lanes - 1)
        for result, load in zip(results, loads[places:], strict=False):
            if self.butterflies:  # a polynomial is loaded while the last is unloaded
                yield Limit((load, False), (result, False))
                yield Limit((load, True), (result, True))
            else:
                yield Limit((load, False), (result, True))


@dataclass(frozen=True)
class MergedNtts(Ntt):
    """Two or more ``engines`` of 2x2 butterflies, for a ring that is one layer short."""

    butterflies: int = 4

    @property
    def module(self) -> str:
        return "rs_ntt_merged_bank"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {name: value for name, value in super().parameters.items() if name != "Butterflies"}

    def moving_cycles(self, domain: Domain) -> int:
        return max(self.payload.beats, self.ring.n // (4 if domain is Domain.NTT else 2))

    @property
    def engine_cycles(self) -> int:
        """A pass for each two layers or odd one, and then the last word's way through both rows."""
        passes = (self.ring.n.bit_length() - 1) // 2
        return passes * self.ring.n // 4 + 2 * butterfly_wipe(self.ring.q, self.reduction)

    def wipe(self, routine: Routine) -> Wipe:
        """The engines write their own zeros; the FIFO and a resize follow."""
        return Wipe(engine_wipe(self.ring.n // 2, self.ring.q, self.reduction), fed=2, output=4)


@dataclass(frozen=True)
class BitReversal(Stage):
    """Before an NTT it reverses every polynomial; after one, the results of forward transforms."""

    has_jobs: bool

    job_types = (REVERSAL_JOB,)

    @property
    def module(self) -> str:
        return "rs_bit_reversal"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {"N": self.payload.count, "Lanes": self.payload.lanes, "Width": self.payload.bits}

    @property
    def tables(self) -> Sequence[Table]:
        table = Table(self.name, REVERSAL_JOB, f"Jobs of {self.name}.", job_pin=None)
        return [table] if self.has_jobs else []

    @property
    def ties(self) -> Mapping[str, str]:
        return {"reverse_i": f"{self.name}_job.reverse" if self.has_jobs else "1'b1"}

    @property
    def outputs(self) -> Mapping[str, str]:
        return {"done_o": "logic"}

    def wipe(self, routine: Routine) -> Wipe:
        """Its banks, and then a FIFO."""
        return Wipe(fed=self.payload.beats + 2 + FIFO_WIPE)


@dataclass(frozen=True)
class Lift(Stage):
    """Takes values mod 2^bits, as signed numbers, to their residues mod a larger prime."""

    q: int

    has_clock = has_wipe = False

    @property
    def module(self) -> str:
        return "rs_lift"

    @property
    def lifted(self) -> Payload:
        return replace(self.payload, bits=self.q.bit_length())

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {"Q": self.q, "Lanes": self.payload.lanes, "Bits": self.payload.bits}

    @property
    def ports(self) -> Mapping[str, Port]:
        return {"in": stream_in("in", self.payload), "out": stream_out("out", self.lifted)}

    def wipe(self, routine: Routine) -> Wipe:
        return Wipe()


@dataclass(frozen=True)
class Lower(Lift):
    """The way back."""

    @property
    def module(self) -> str:
        return "rs_lower"

    @property
    def ports(self) -> Mapping[str, Port]:
        return {"in": stream_in("in", self.lifted), "out": stream_out("out", self.payload)}


class NttSteps(Tracer):
    def ntt(self, poly: Poly) -> Poly:
        """FIPS 203, Algorithm 9, or FIPS 204, Algorithm 41."""
        return self._transform("NTT", poly, Domain.COEFFICIENTS, Domain.NTT)

    def intt(self, poly: Poly) -> Poly:
        """FIPS 203, Algorithm 10, or FIPS 204, Algorithm 42."""
        return self._transform("NTT^-1", poly, Domain.NTT, Domain.COEFFICIENTS)

    def _transform(self, label: str, poly: Poly, before: Domain, after: Domain) -> Poly:
        poly.require(poly.ring, before, label)
        unit = self.bind(Ntt, lambda unit: unit.ring == poly.ring)
        name, beats, inverse = f"{label}({poly.name})", unit.payload.beats, before is Domain.NTT
        row = {"inverse": inverse}
        load = self.add(Job(unit.name, name, unit.moving_cycles(before), {unit.name: row}))
        self.feed(poly, unit.end("in"), load)
        result = self.add(Job(unit.name, name, unit.moving_cycles(after), stage="out"))
        if unit.butterflies:
            result.awaits[load] = unit.engine_cycles + HOP
        else:
            result.follows[load] = PIPELINE_LATENCY[unit.pipeline_lanes]
            result.awaits[load] = result.follows[load] - beats  # every value depends on the last
        for stage in self.machine.between(unit.end("out"), None):
            if isinstance(stage, BitReversal):
                result.rows[stage.name] = {"reverse": not inverse}
        return self.stream(Poly(result, unit.end("out"), poly.ring, after, poly.secret))
