/* SPDX-License-Identifier: Apache-2.0
 *
 * ML-DSA-65: runs an image only if the vendor has signed it.
 */
#include "board.h"
#include "example.h"

/* An image starts with its entry point. image.c is one. */
typedef void entry_point(void (*print)(const char *text));

/* A product keeps the vendor's key, or its hash, where no update can change it. */
static dsa_result verify(dsa_device *device, const char *name, const uint8_t *message, size_t size,
                         const uint8_t signature[DSA_SIGNATURE_BYTES]) {
  board_start_stopwatch();
  const dsa_result result =
      dsa_verify(device, DSA_ML_DSA_65, dsa_expanded_key(vendor_key, sizeof vendor_key), NULL,
                 message, size, signature, DSA_SIGNATURE_BYTES);
  const uint32_t cycles = board_read_stopwatch();
  report_cycles(name, dsa_result_name(result), cycles);
  return result;
}

void verify_messages(dsa_device *device) {
  verify(device, "verify 32 bytes", short_message, sizeof short_message, short_signature);
  verify(device, "verify 16 KiB", long_message, sizeof long_message, long_signature);
}

/* The image is verified where it runs, so nothing else may be able to write there meanwhile. */
static void boot(dsa_device *device, const char *name, const uint8_t *code, size_t size) {
  if (verify(device, name, code, size, image_signature) != DSA_OK) {
    report("boot", "refused");
    return;
  }
  board_invalidate_instruction_cache();
  ((entry_point *)(uintptr_t)code)(board_print);
}

void boot_securely(dsa_device *device) {
  boot(device, "verify 64 KiB", image, sizeof image);
  boot(device, "verify the altered image", altered_image, sizeof altered_image);
}
