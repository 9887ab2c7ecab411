// SPDX-License-Identifier: Apache-2.0
//
// The inner loops of the masking checks. A wire holds one bit for each of 512 runs, so one
// instruction steps a gate in many of them. simulator.py makes the program and owns all memory.
#include <cstdint>
#include <cstring>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define RS_EXPORT extern "C" __attribute__((target_clones("avx2", "default")))
#else
#define RS_EXPORT extern "C"
#endif
#define RS_INLINE static inline __attribute__((always_inline))

constexpr int kWords = 8;        // of 64 runs, in a wire
constexpr int kSampleBits = 32;  // registers in a sample
constexpr int kPlanes = 6;       // bits of a sample's count

typedef uint64_t Half __attribute__((vector_size(32), may_alias));
typedef uint32_t Indices __attribute__((vector_size(32), aligned(4), may_alias));

union Wire {
  Half half[2];
  uint64_t word[kWords];
};

// A gate is out = a ^ ((b ^ c) & (d ^ e)), which covers a multiplexer or a carry without a branch
// to guess. The others have minus their kind in place of e. Wires are given as offsets in bytes.
enum Kind { kAddress = 3, kRead = 4, kCopy = 5, kWrite = 6 };
struct Step {
  int32_t out, a, b, c, d, e;
};

struct Machine {
  const Step* steps;
  Wire* wires;      // of each block in turn: the registers, their next values, and all else
  Wire* rams;
  int64_t step_count, wire_count, register_count, block_count;
  int64_t leader;   // the word whose first run is copied
};

// Returns -1, or else the step at which the runs disagreed on an address.
RS_INLINE int64_t settle(const Machine& machine, Wire* wires) {
  const auto at = [wires](int32_t offset) -> Wire& {
    return *reinterpret_cast<Wire*>(reinterpret_cast<char*>(wires) + offset);
  };
  for (const Step *next = machine.steps, *end = next + machine.step_count; next != end; ++next) {
    const Step s = *next;
    if (__builtin_expect(s.e >= 0, 1)) {
      for (int h = 0; h < 2; ++h) {
        at(s.out).half[h] = at(s.a).half[h] ^ ((at(s.b).half[h] ^ at(s.c).half[h]) &
                                               (at(s.d).half[h] ^ at(s.e).half[h]));
      }
    } else if (s.e == -kRead) {  // c is the column's first cell, and d the length of a row
      at(s.out) = machine.rams[s.c + s.d * at(s.a).word[0]];
    } else if (s.e == -kWrite) {
      machine.rams[s.c + s.d * at(s.a).word[0]] = at(s.b);
    } else if (s.e == -kCopy) {
      const uint64_t all = -(at(s.a).word[machine.leader] & 1);
      for (uint64_t& word : at(s.out).word) word = all;
    } else {
      const uint64_t bit = at(s.b).word[0] & 1;
      for (uint64_t word : at(s.b).word) {
        if (word != -bit) return next - machine.steps;
      }
      at(s.out).word[0] = 2 * at(s.a).word[0] + bit;
    }
  }
  return -1;
}

// Adds 2 * Count bits of one weight into `sum`, and leaves Count carries in their place.
template <int Count>
RS_INLINE void add_up(Half* bits, Half& sum) {
  Half total = {};
  _Pragma("GCC unroll 16") for (int i = 0; i < Count; ++i) {
    const Half a = bits[2 * i], differ = a ^ bits[2 * i + 1];
    bits[i] = a ^ (differ & (a ^ total));
    total ^= differ;
  }
  sum = total;
}

// Clocks a sample's registers. For each word of runs, adds up how many of them toggle in a run,
// and the squares of those numbers, under the word's class.
RS_INLINE void clock_sample(Wire* now, const Wire* next, const uint8_t* classes, uint32_t* sums) {
  Wire planes[kPlanes];
  Half moved = {};
  for (int h = 0; h < 2; ++h) {
    Half bits[kSampleBits];
    for (int i = 0; i < kSampleBits; ++i) {
      moved |= bits[i] = now[i].half[h] ^ next[i].half[h];
      now[i].half[h] = next[i].half[h];
    }
    add_up<16>(bits, planes[0].half[h]);
    add_up<8>(bits, planes[1].half[h]);
    add_up<4>(bits, planes[2].half[h]);
    add_up<2>(bits, planes[3].half[h]);
    add_up<1>(bits, planes[4].half[h]);
    planes[5].half[h] = bits[0];
  }
  if (!(moved[0] | moved[1] | moved[2] | moved[3])) return;
  for (int w = 0; w < kWords; ++w) {
    uint32_t sum = 0, squares = 0;
    _Pragma("GCC unroll 6") for (int j = 0; j < kPlanes; ++j) {
      const uint32_t ones = __builtin_popcountll(planes[j].word[w]);
      sum += ones << j;
      squares += ones << 2 * j;
      _Pragma("GCC unroll 6") for (int k = 0; k < j; ++k) {
        squares += __builtin_popcountll(planes[j].word[w] & planes[k].word[w]) << (j + k + 1);
      }
    }
    sums[2 * classes[w]] += sum;
    sums[2 * classes[w] + 1] += squares;
  }
}

// One clock cycle. If given, `sums` has two numbers for each class of each sample.
RS_EXPORT int64_t rs_cycle(const Machine* machine, const uint8_t* classes, int64_t class_count,
                           uint32_t* sums) {
  const int64_t registers = machine->register_count;
  for (int64_t block = 0; block < machine->block_count; ++block) {
    Wire* const wires = machine->wires + block * machine->wire_count;
    if (const int64_t step = settle(*machine, wires); step >= 0) return step;
    if (!sums) memcpy(wires, wires + registers, registers * sizeof(Wire));
    for (int64_t at = 0; sums && at < registers; at += kSampleBits) {
      clock_sample(wires + at, wires + registers + at, classes,
                   sums + at / kSampleBits * 2 * class_count);
    }
  }
  return -1;
}

// Counts how often some wires show each pattern. Each has `words` words, a multiple of four.
RS_EXPORT void rs_tabulate(const Indices* const* wires, int64_t wire_count, int64_t words,
                           uint32_t* counts) {
  for (int64_t at = 0; at < words / 4; ++at) {
    for (int first = 0; first < 32; first += 8) {
      Indices patterns[8] = {};
      for (int64_t wire = 0; wire < wire_count; ++wire) {
        const Indices bits = wires[wire][at] >> first;
        _Pragma("GCC unroll 8") for (int i = 0; i < 8; ++i) {
          patterns[i] += patterns[i] + (bits >> i & 1);
        }
      }
      for (const Indices& eight : patterns) {
        for (int i = 0; i < 8; ++i) ++counts[eight[i]];
      }
    }
  }
}
