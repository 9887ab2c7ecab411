// SPDX-License-Identifier: Apache-2.0
//
// The SoC's clock, reset and console. soc.py is the other half.
#include "harness.h"

struct Board : rs::Model {
  static constexpr int kResetCycles = 32;
  static constexpr char kEndOfTransmission = 4;  // the firmware's last character

  using Model::Model;

  template <typename Memory>
  static void fill(Memory& memory, const uint8_t* data, size_t size) {
    if (size > memory.size() * 4) throw std::runtime_error("the firmware does not fit");
    for (size_t word = 0; word < memory.size(); ++word) memory[word] = 0;
    for (size_t i = 0; i < size; ++i) memory[i / 4] |= uint32_t{data[i]} << 8 * (i % 4);
  }

  std::string run(int most_cycles) {
    std::string console;
    top.serial_sink_valid = 0;
    top.serial_source_ready = 1;
    top.reset = 0;
    for (int cycle = 0; cycle < most_cycles; ++cycle) {
      tick(top.clock);
      if (!top.serial_source_valid) continue;
      if (top.serial_source_data == kEndOfTransmission) return console;
      console += char(top.serial_source_data);
    }
    const size_t tail = std::min<size_t>(console.size(), 100);
    throw std::runtime_error("the firmware hangs after: " + console.substr(console.size() - tail));
  }
};

RS_HARNESS(Board)

// Resets the SoC and fills its memories.
RS_EXPORT int rs_load(Board* board, const uint8_t* rom, int rom_size, const uint8_t* ram,
                      int ram_size) {
  return board->guard([&] {
    board->top.reset = 1;
    for (int i = 0; i < Board::kResetCycles; ++i) board->tick(board->top.clock);
    Board::fill(board->top.rootp->soc->rom, rom, rom_size);
    Board::fill(board->top.rootp->soc->main_ram, ram, ram_size);
  });
}

RS_EXPORT int rs_run(Board* board, int most_cycles, char* console, int room) {
  return board->guard([&] { board->run(most_cycles).copy(console, room); });
}
