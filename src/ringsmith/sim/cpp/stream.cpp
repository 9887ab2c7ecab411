// SPDX-License-Identifier: Apache-2.0
//
// Plays the host of a stream-port core, whole packets at a call, and holds the core's output to
// the AXI4-Stream rules. The structs are mirrored in sim/stream.py.
#include <array>
#include <deque>
#include <functional>
#include <random>
#include <vector>

#include "harness.h"

struct Beat {
  uint64_t data;
  int32_t cycle;  // when it was accepted; -1 if never
  uint8_t keep, last;
};

struct Plan {
  double stall_in, stall_out;
  int32_t zeroize_at, reset_at, stop_at;  // -1 for never
  int32_t read_from, write_first, patience, trace, until_sent;
};

// From this cycle on, the core's `activity` has these bits.
struct Change {
  uint64_t cycle, bits;
};

using Secret = std::array<uint32_t, 8>;

struct Outcome {
  const Beat* received;
  const Change* changes;
  const Secret* secrets;
  int32_t received_count, change_count, secret_count, entropy_left, seed_left;
  int32_t cycles, idle_at, kappa;
};

// A port that not every core has, or null.
template <typename T>
static T* pin(Vtop& top, const std::string& wanted) {
#define RS_PORT(name, bits, is_input) \
  if (wanted == #name) return reinterpret_cast<T*>(&top.name);
#include "ports.inc"
#undef RS_PORT
  return nullptr;
}

// A stream into a side port.
struct Source {
  uint64_t* data;
  uint8_t *valid, *ready, *last;
  std::deque<Beat> words;

  Source(Vtop& top, const std::string& name)
      : data(pin<uint64_t>(top, name + "_tdata")),
        valid(pin<uint8_t>(top, name + "_tvalid")),
        ready(pin<uint8_t>(top, name + "_tready")),
        last(pin<uint8_t>(top, name + "_tlast")) {}

  // Call it after each rising edge, with what crossed at that edge.
  void drive(bool taken, bool stalls) {
    if (!data) return;
    if (taken) words.pop_front();
    *valid = !words.empty() && ((*valid && !taken) || !stalls);
    *data = *valid ? words.front().data : 0;
    if (last) *last = *valid && words.front().last;
  }

  bool passes() const { return data && *valid && *ready; }
};

// The generator, the vault and the cipher, on a core that has ports for them.
struct Sides {
  Source entropy, seed;
  uint8_t *failed, *bound, *secret_valid, *secret_ready;
  const Secret* secret;
  bool takes_secrets = true, took_entropy = false, took_seed = false;
  std::vector<Secret> secrets;
  std::mt19937 dice;  // of its own, so that the host's stalls are those of any other core

  Sides(Vtop& top, uint32_t seed_value)
      : entropy(top, "s_axis_entropy"),
        seed(top, "s_axis_seed"),
        failed(pin<uint8_t>(top, "entropy_error")),
        bound(pin<uint8_t>(top, "s_axis_seed_tuser")),
        secret_valid(pin<uint8_t>(top, "m_axis_secret_tvalid")),
        secret_ready(pin<uint8_t>(top, "m_axis_secret_tready")),
        secret(pin<Secret>(top, "m_axis_secret_tdata")),
        dice(seed_value) {
    offer({}, {}, false, false, true);
  }

  void offer(std::deque<Beat> random, std::deque<Beat> seeds, bool fails, bool binds, bool takes) {
    entropy.words = random;
    seed.words = seeds;
    entropy.drive(false, true);
    seed.drive(false, true);
    if (failed) *failed = fails;
    if (bound) *bound = binds;
    if (secret) *secret_ready = false;
    takes_secrets = takes;
  }

  // Just before a rising edge. Returns whether anything crosses.
  bool sample() {
    took_entropy = entropy.passes();
    took_seed = seed.passes();
    const bool leaves = secret && *secret_valid && *secret_ready;
    if (leaves) secrets.push_back(*secret);
    return took_entropy || took_seed || leaves;
  }

  // Just after it.
  void drive(const Plan& plan) {
    if (!entropy.data && !secret) return;
    const auto stalls = [&](double rate) { return dice() < rate * 4294967296.0; };
    entropy.drive(took_entropy, stalls(plan.stall_in));
    seed.drive(took_seed, stalls(plan.stall_in));
    if (secret) *secret_ready = takes_secrets && !stalls(plan.stall_out);
  }
};

struct Host : rs::Model {
  static constexpr int kQuietCycles = 8;  // long enough for registered outputs to react
  static constexpr int kMostAttempts = 1 << 14;  // as many as a 16-bit mask counter allows
  static constexpr size_t kMostBeats = 1 << 20;

  std::mt19937 dice;
  Sides sides;
  std::vector<Beat> received;
  std::vector<Change> changes;
  const VerilatedVar* activity_signal = nullptr;
  const VerilatedVar* kappa_signal = nullptr;  // see probes.vlt
  bool offered = false;  // the core's last word was not taken
  Beat offer{};
  std::function<void()> watcher;  // for tests that look inside, just before each clock edge

  Host(uint32_t seed, const char* vcd_path)
      : Model(seed, vcd_path), dice(seed), sides(top, seed) {
    if (const auto* scope = context.scopeFind("TOP." RS_TOP)) {
      activity_signal = scope->varFind("activity");
      kappa_signal = scope->varFind("kappa");
    }
    // One cycle of reset is all that the protocol promises.
    top.zeroize = top.s_axis_tvalid = top.m_axis_tready = top.aresetn = 0;
    tick(top.aclk);
    top.aresetn = 1;
    for (int i = 0; i < kQuietCycles; ++i) tick(top.aclk);
  }

  bool stalls(double rate) { return rate > 0 && dice() < rate * 4294967296.0; }

  static uint64_t peek(const VerilatedVar* signal) {
    uint64_t bits = 0;
    if (signal) memcpy(&bits, signal->datap(), std::min<size_t>(signal->entSize(), 8));
    return bits;
  }

  void note_activity(uint64_t cycle) {
    const uint64_t bits = peek(activity_signal);
    if (bits != (changes.empty() ? 0 : changes.back().bits)) changes.push_back({cycle, bits});
  }

  void check_output(int cycle) {
    const char* fault = nullptr;
    if (offered && !top.m_axis_tvalid) {
      fault = "m_axis_tvalid fell before the word was taken";
    } else if (offered && (top.m_axis_tdata != offer.data || top.m_axis_tkeep != offer.keep ||
                           top.m_axis_tlast != offer.last)) {
      fault = "the word on offer changed before it was taken";
    } else if (!top.m_axis_tvalid && top.m_axis_tdata != 0) {
      fault = "m_axis_tdata is not zero while m_axis_tvalid is low";
    } else if (received.size() > kMostBeats) {
      fault = "the response does not end";
    }
    if (fault) throw std::runtime_error("cycle " + std::to_string(cycle) + ": " + fault);
  }

  void drive_input(const Beat* beat) {
    top.s_axis_tvalid = beat != nullptr;
    // Between words the bus carries noise, which a core must ignore.
    top.s_axis_tdata = beat ? beat->data : dice() * 0x9e3779b97f4a7c15;
    top.s_axis_tkeep = beat ? beat->keep : top.s_axis_tdata >> 56;
    top.s_axis_tlast = beat ? beat->last : top.s_axis_tdata >> 55 & 1;
  }

  void exchange(Beat* beats, int count, const Plan& plan, Outcome& outcome) {
    received.clear();
    changes.clear();
    sides.secrets.clear();
    int next = 0, quiet = 0, waited = 0, cycle = 0, kappa = 0, highest = 0, attempts = 0;
    bool offering = false;
    const int last_event = std::max({plan.zeroize_at, plan.reset_at, plan.read_from});
    for (; plan.stop_at < 0 ? quiet < kQuietCycles : cycle < plan.stop_at; ++cycle) {
      if (plan.until_sent && next == count) break;
      const bool reset = cycle == plan.reset_at;
      // Reset ends the host's packet too, if any of it has been taken.
      while (reset && next > 0 && next < count && !beats[next - 1].last) ++next;
      offering = !reset && next < count && (offering || !stalls(plan.stall_in));
      drive_input(offering ? &beats[next] : nullptr);
      top.aresetn = !reset;
      top.zeroize = cycle == plan.zeroize_at;
      top.m_axis_tready = !reset && cycle >= plan.read_from &&
                          !(plan.write_first && next < count) && !stalls(plan.stall_out);
      edge(top.aclk, false);

      if (!reset) check_output(cycle);
      if (watcher) watcher();
      if (plan.trace) note_activity(cycle);
      offer = {top.m_axis_tdata, cycle, top.m_axis_tkeep, top.m_axis_tlast};
      offered = top.m_axis_tvalid && !top.m_axis_tready && !reset;
      const bool idle = next == count && cycle > last_event && !top.busy && !top.m_axis_tvalid;
      quiet = idle ? quiet + 1 : 0;
      waited = cycle > last_event ? waited + 1 : 0;
      if (top.m_axis_tvalid && top.m_axis_tready) {
        received.push_back(offer);
        waited = 0;
      }
      if (offering && top.s_axis_tready) {
        beats[next++].cycle = cycle;
        offering = false;
        waited = 0;
      }
      if (sides.sample()) waited = 0;
      // A new signing attempt is progress too, unless there is no end to them.
      if (const int now = peek(kappa_signal); now != kappa) {
        kappa = now;
        highest = std::max(highest, kappa);
        if (++attempts <= kMostAttempts) waited = 0;
      }
      if (plan.stop_at < 0 && waited > plan.patience) {
        throw std::runtime_error("time-out: the core moved no word for " +
                                 std::to_string(plan.patience) + " cycles, after taking " +
                                 std::to_string(next) + " of " + std::to_string(count) +
                                 " and sending " + std::to_string(received.size()));
      }
      edge(top.aclk, true);
      sides.drive(plan);
    }
    const auto size = [](const auto& items) { return static_cast<int32_t>(items.size()); };
    outcome = {received.data(), changes.data(), sides.secrets.data(),
               size(received), size(changes), size(sides.secrets),
               size(sides.entropy.words), size(sides.seed.words),
               cycle, cycle - quiet, highest};
  }
};

RS_HARNESS(Host)

RS_EXPORT int rs_exchange(Host* host, Beat* beats, int count, const Plan* plan, Outcome* outcome) {
  return host->guard([&] { host->exchange(beats, count, *plan, *outcome); });
}

RS_EXPORT int rs_offer(Host* host, const Beat* entropy, int entropy_count, const Beat* seeds,
                       int seed_count, int failed, int bound, int takes_secrets) {
  return host->guard([&] {
    host->sides.offer({entropy, entropy + entropy_count}, {seeds, seeds + seed_count}, failed,
                      bound, takes_secrets);
  });
}
