/* SPDX-License-Identifier: Apache-2.0
 *
 * The self-test of any export that is named rs, and a KEM's pairwise test, with and without the
 * DMA engine: alone LIBRARY.
 */
#include "board.h"
#include "rs_dma.h"

int main(int argc, char **argv) {
  board b;
  rs_device device;
  const rs_port port = BOARD_PORT(&b);
  const rs_memory hooks = BOARD_MEMORY;
  CHECK(argc == 2);
  board_open(&b, argv[1], RS_REGISTER_STATUS, RS_REGISTER_RX_DATA);
  for (int dma = 0; dma < 2; ++dma) {
    GIVES(dma ? rs_init_dma(&device, &port, &hooks) : rs_init(&device, &port), RS_OK);
    GIVES(rs_self_test(&device), RS_OK);
#if defined(RS_HAS_KEYGEN) && defined(RS_HAS_ENCAPS) && defined(RS_HAS_DECAPS)
    static uint8_t pk[RS_PUBLIC_KEY_BYTES], sk[RS_SECRET_KEY_BYTES], work[RS_WORK_BYTES];
    GIVES(rs_keygen(&device, RS_PARAMETER_SET, NULL, 0, pk, sizeof pk, sk, sizeof sk), RS_OK);
    GIVES(rs_pairwise_test(&device, RS_PARAMETER_SET, rs_expanded_key(pk, sizeof pk),
                           rs_expanded_key(sk, sizeof sk), work, sizeof work), RS_OK);
#endif
    GIVES(b.moved != 0, dma);
  }
  CHECK(b.data_reads > 16 && b.refusals == 0);
  return 0;
}
