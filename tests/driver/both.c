/* SPDX-License-Identifier: Apache-2.0
 *
 * Two exports' drivers in one program: both SCENARIO KEM_LIBRARY DSA_LIBRARY registers|dma.
 */
#include "board.h"
#include "dsa_command.h"
#include "kem_command.h"

int main(int argc, char **argv) {
  CHECK(argc == 5);
  const int dma = !strcmp(argv[4], "dma");
  CHECK(run_kem(argv[1], argv[2], argv[3], dma) || run_dsa(argv[1], argv[3], dma));
  return 0;
}
