// SPDX-License-Identifier: Apache-2.0
//
// An AXI4-Lite master on rs_core_axil or rs_core_dma, for programs on the C driver. An access that
// gets no answer is an error. The DMA engine's memory is the program's, a byte at a time.
#include <deque>
#include <utility>

#include "harness.h"

struct Memory {
  struct Burst {
    uint64_t address;
    unsigned beats, bytes;
  };
  int (*access)(void* board, uint64_t address, uint8_t* byte, int write) = nullptr;  // 0 if done
  void* board = nullptr;
  bool stalled = false;
  std::deque<Burst> reads, writes;
  bool write_failed = false;

  // Called before each rising edge: sets the inputs for it, and acts on what will be taken there.
  template <typename Top>
  auto serve(Top& top, int) -> decltype(top.m_axi_arvalid, void()) {
    top.m_axi_rvalid = top.m_axi_bvalid = top.m_axi_rresp = 0;
    top.m_axi_arready = top.m_axi_awready = !stalled && top.aresetn;
    top.m_axi_wready = !stalled && !writes.empty();
    if (!stalled && !reads.empty()) read_beat(top);
    if (top.m_axi_wvalid && top.m_axi_wready) write_beat(top);
    if (top.m_axi_arvalid && top.m_axi_arready) {
      reads.push_back({top.m_axi_araddr, top.m_axi_arlen + 1u, 1u << top.m_axi_arsize});
    }
    if (top.m_axi_awvalid && top.m_axi_awready) {
      writes.push_back({top.m_axi_awaddr, top.m_axi_awlen + 1u, 4});
    }
  }
  template <typename Top>
  void serve(Top&, long) {}

  template <typename Top>
  void read_beat(Top& top) {
    Burst& burst = reads.front();
    uint8_t lanes[4] = {0xdd, 0xdd, 0xdd, 0xdd};
    for (unsigned i = 0; i < burst.bytes; ++i, ++burst.address) {
      if (access(board, burst.address, &lanes[burst.address % 4], 0)) top.m_axi_rresp = 2;
    }
    memcpy(&top.m_axi_rdata, lanes, 4);
    top.m_axi_rvalid = 1;
    top.m_axi_rlast = --burst.beats == 0;
    if (top.m_axi_rlast) reads.pop_front();
  }

  template <typename Top>
  void write_beat(Top& top) {
    Burst& burst = writes.front();
    for (unsigned lane = 0; lane < 4; ++lane, ++burst.address) {
      uint8_t byte = top.m_axi_wdata >> 8 * lane;
      if (top.m_axi_wstrb >> lane & 1) write_failed |= access(board, burst.address, &byte, 1);
    }
    if (--burst.beats) return;
    writes.pop_front();
    top.m_axi_bvalid = 1;
    top.m_axi_bresp = std::exchange(write_failed, false) ? 2 : 0;
  }
};

// A generator that counts, a vault whose seeds are the bytes 0, 1, 2 and so on, and a cipher that
// keeps the last secret; on a core with ports for all three.
struct Sides {
  uint64_t drawn = 0;
  unsigned seed_words = 0, seed_at = 0;
  bool failed = false, bound = false;
  uint8_t secret[32] = {};

  template <typename Top>
  auto serve(Top& top, int) -> decltype(top.s_axis_seed_tdata + top.entropy_error, void()) {
    top.s_axis_entropy_tvalid = top.m_axis_secret_tready = 1;
    top.s_axis_entropy_tdata = drawn + 1;
    top.entropy_error = failed;
    top.s_axis_seed_tvalid = seed_words != 0;
    top.s_axis_seed_tdata = 0x0706050403020100 + seed_at * 0x0808080808080808;
    top.s_axis_seed_tlast = seed_at + 1 == seed_words;
    top.s_axis_seed_tuser = bound;
    if (!top.aresetn) return;
    drawn += top.s_axis_entropy_tready;
    if (seed_words && top.s_axis_seed_tready) seed_at = (seed_at + 1) % seed_words;
    if (top.m_axis_secret_tvalid) memcpy(secret, &top.m_axis_secret_tdata, sizeof secret);
  }
  template <typename Top>
  void serve(Top&, long) {}
};

struct Master : rs::Model {
  static constexpr int kPatience = 4;
  Memory memory;
  Sides sides;

  void tick(CData& clock) {
    sides.serve(top, 0);
    memory.serve(top, 0);
    Model::tick(clock);
  }

  Master(uint32_t seed, const char* vcd_path) : Model(seed, vcd_path) {
    top.s_axi_awvalid = top.s_axi_wvalid = top.s_axi_arvalid = top.zeroize = top.aresetn = 0;
    top.s_axi_bready = top.s_axi_rready = 1;
    tick(top.aclk);
    top.aresetn = 1;
    for (int i = 0; i < 8; ++i) tick(top.aclk);
  }

  void until(const CData& signal) {
    for (int waited = 0; !signal; ++waited) {
      if (waited == kPatience) throw std::runtime_error("the bus hangs");
      tick(top.aclk);
    }
  }
};

RS_HARNESS(Master)

RS_EXPORT int rs_write(Master* m, uint32_t offset, uint32_t value, uint32_t* response) {
  return m->guard([&] {
    auto& top = m->top;
    top.s_axi_awaddr = offset, top.s_axi_wdata = value, top.s_axi_wstrb = 0xf;
    top.s_axi_awvalid = top.s_axi_wvalid = 1;
    m->until(top.s_axi_awready);
    m->tick(top.aclk);
    top.s_axi_awvalid = top.s_axi_wvalid = 0;
    m->until(top.s_axi_bvalid);
    *response = top.s_axi_bresp;
  });
}

RS_EXPORT int rs_read(Master* m, uint32_t offset, uint32_t* value, uint32_t* response) {
  return m->guard([&] {
    auto& top = m->top;
    top.s_axi_araddr = offset, top.s_axi_arvalid = 1;
    m->until(top.s_axi_arready);
    m->tick(top.aclk);
    top.s_axi_arvalid = 0;
    m->until(top.s_axi_rvalid);
    *value = top.s_axi_rdata, *response = top.s_axi_rresp;
  });
}

// Runs for `cycles`, or with `irq` given, until the interrupt if that is sooner.
RS_EXPORT int rs_idle(Master* m, uint32_t cycles, int zeroize, int* irq) {
  return m->guard([&] {
    m->top.zeroize = zeroize;
    do m->tick(m->top.aclk);
    while (--cycles && !(irq && m->top.irq));
    m->top.zeroize = 0;
    if (irq) *irq = m->top.irq;
  });
}

// Returns the words that the generator has given.
RS_EXPORT int rs_sides(Master* m, unsigned seed_words, int bound, int failed, uint8_t* secret) {
  m->sides.seed_words = seed_words, m->sides.bound = bound, m->sides.failed = failed;
  memcpy(secret, m->sides.secret, sizeof m->sides.secret);
  return static_cast<int>(m->sides.drawn);
}

RS_EXPORT int rs_attach(Master* m, decltype(Memory::access) access, void* board, int stalled) {
  m->memory.access = access, m->memory.board = board, m->memory.stalled = stalled;
  return 0;
}
