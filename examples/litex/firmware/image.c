/* SPDX-License-Identifier: Apache-2.0
 *
 * The program that gets signed and booted. It runs at any address.
 */
void _start(void (*print)(const char *text)) { print("boot: the image runs, version 1\n"); }
