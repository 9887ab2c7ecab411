/* SPDX-License-Identifier: Apache-2.0
 *
 * The self-test of any export that is named rs: alone LIBRARY.
 */
#include "board.h"
#include "rs_driver.h"

int main(int argc, char **argv) {
  board b;
  rs_device device;
  const rs_port port = BOARD_PORT(&b);
  CHECK(argc == 2);
  board_open(&b, argv[1], RS_REGISTER_STATUS, RS_REGISTER_RX_DATA);
  GIVES(rs_init(&device, &port), RS_OK);
  GIVES(rs_self_test(&device), RS_OK);
  CHECK(b.data_reads > 16 && b.refusals == 0);
  return 0;
}
