// SPDX-License-Identifier: Apache-2.0
//
// The far end of an example's serial pins: 8N1 at 1,000,000 baud. The test defines, for its board,
// CYCLES_PER_BIT, CLOCK, IS_BUSY, RELEASE_BUTTON, and PATIENCE: more cycles than any work takes.
#include "harness.h"

struct Line : rs::Model {
  static constexpr int kCyclesPerBit = CYCLES_PER_BIT;
  std::string heard;
  int since_start = -1, bits = 0, quiet = 0;

  Line(uint32_t seed, const char* vcd_path) : Model(seed, vcd_path) {
    top.serial_rx = 1;
    RELEASE_BUTTON;
    for (int i = 0; i < 16; ++i) tick(CLOCK);
    settle();
  }

  void cycle() {
    tick(CLOCK);
    quiet = top.serial_tx && !(IS_BUSY) ? quiet + 1 : 0;
    if (since_start < 0 && top.serial_tx) return;
    if (++since_start % kCyclesPerBit != kCyclesPerBit / 2) return;
    bits = bits >> 1 | top.serial_tx << 9;
    if (since_start / kCyclesPerBit < 9) return;
    if ((bits & 0x201) != 0x200) throw std::runtime_error("bad start or stop bit");
    heard += char(bits >> 1);
    since_start = -1;
  }

  // Until the board is idle, or has waited a good while for the rest of a command.
  void settle() {
    int silent = quiet = 0;
    while (quiet < 12 * kCyclesPerBit && silent < PATIENCE) {
      cycle();
      silent = top.serial_tx ? silent + 1 : 0;
    }
  }

  void send(uint8_t byte) {
    for (int bit = 0, sent = 0; bit < 10; ++bit) {
      top.serial_rx = (0x200 | byte << 1) >> bit & 1;
      // A sender that is 2% slow.
      for (; sent < (bit + 1) * kCyclesPerBit * 102 / 100; ++sent) cycle();
    }
  }
};

RS_HARNESS(Line)

// Sends bytes back to back, and returns all that the board says until it is silent.
RS_EXPORT int rs_talk(Line* line, const uint8_t* in, int size, char* out, int room, int* count) {
  return line->guard([&] {
    for (int i = 0; i < size; ++i) line->send(in[i]);
    line->settle();
    *count = line->heard.copy(out, room);
    line->heard.erase(0, *count);
  });
}
