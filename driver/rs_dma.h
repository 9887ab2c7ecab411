/* SPDX-License-Identifier: Apache-2.0
 *
 * The DMA engine of rs_core_dma. The rules of rs_driver.h apply, and these:
 *
 * - The engine must be able to reach every buffer; the rs_device, which holds the randomness and
 *   the shares that the driver makes; and the constants of the two tests. It touches no other byte.
 * - With a write-back cache, an output buffer shares no cache line with anything that the CPU
 *   writes meanwhile.
 * - One wait spans a whole transfer, so `timeout_polls` must allow for the longest message.
 * - An error from memory is RS_ERROR_BUS. If memory stops answering, the call ends with
 *   RS_ERROR_TIMEOUT, and writes that it has not answered may yet land in an output buffer.
 */
#ifndef RS_DMA_H
#define RS_DMA_H

#include "rs_driver.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As rs_init. If the wrapper has an engine, every call then moves its buffers through that, and
 * otherwise through the registers. `memory` is NULL if no hook is needed. rs_init itself never
 * turns the engine on, since it cannot know what a pointer means on the bus. */
rs_result rs_init_dma(rs_device *device, const rs_port *port, const rs_memory *memory);

/* Each starts the call of the same name, and returns without waiting for the core. Without an
 * engine it is RS_ERROR_UNSUPPORTED. A message has at most RS_DMA_QUEUE_BYTES bytes.
 *
 * After RS_OK, leave every buffer alone until rs_finish_dma or rs_zeroize has returned, and do not
 * call rs_init: it would not wipe them. Another command or rs_cancel meanwhile is RS_ERROR_STATE,
 * and leaves those buffers as they are. `irq` rises at the end, and after any error.
 *
 * If a masked core is due to be seeded, a start waits for that. If one has lost its seed unseen, as
 * by a reset, rs_finish_dma gives RS_ERROR_NOT_SEEDED, and the call can be made again. */
rs_result rs_start_keygen(rs_device *device, unsigned set, const uint8_t *seed, size_t seed_size,
                          uint8_t *public_key, size_t public_size, uint8_t *secret_key,
                          size_t secret_size);
rs_result rs_start_encaps(rs_device *device, unsigned set, rs_key key, uint8_t *ciphertext,
                          size_t ciphertext_size, uint8_t *shared_secret, size_t shared_size);
rs_result rs_start_decaps(rs_device *device, unsigned set, rs_key key, const uint8_t *ciphertext,
                          size_t ciphertext_size, uint8_t *shared_secret, size_t shared_size);
rs_result rs_start_sign(rs_device *device, unsigned set, rs_key key, const rs_signing *how,
                        const uint8_t *message, size_t message_size, uint8_t *signature,
                        size_t signature_size);
rs_result rs_start_verify(rs_device *device, unsigned set, rs_key key, const rs_signing *how,
                          const uint8_t *message, size_t message_size, const uint8_t *signature,
                          size_t signature_size);

/* Zero while a started command is still running. It says nothing of success. */
int rs_poll_dma(const rs_device *device);

/* Waits for the started command if need be, lowers `irq`, and gives the call's result. The outputs
 * count only after it has returned RS_OK. */
rs_result rs_finish_dma(rs_device *device);

#ifdef __cplusplus
}
#endif
#endif
