#include "check.h"

/* Digit d weighs 2^(d - 1), and anything else weighs nothing. Nine weights add up to nine
 * binary ones only when there is one of each. */
static const uint64_t WEIGHT[256] = {0, 1, 2, 4, 8, 16, 32, 64, 128, 256};
enum { FULL = 511 };

/* Three sums travel in one word, 16 bits apart. Multiplying by THREE adds them up. */
static const uint64_t THREE = 0x000100010001;

static uint64_t total(uint64_t sums) { return sums * THREE >> 32 & 0xFFFF; }

bool is_solution(const uint8_t *givens, const uint8_t *digits) {
    uint8_t changed = 0;
    for (int cell = 0; cell < 81; cell++)
        changed |= (givens[cell] != 0) & (givens[cell] != digits[cell]);

    uint64_t wrong = changed, columns[3] = {0};
    for (int band = 0; band < 3; band++) {
        uint64_t boxes[3] = {0};
        for (int line = 0; line < 3; line++) {
            uint64_t row = 0;
            for (int stack = 0; stack < 3; stack++, digits += 3) {
                uint64_t three =
                    WEIGHT[digits[0]] | WEIGHT[digits[1]] << 16 | WEIGHT[digits[2]] << 32;
                row += three;
                boxes[stack] += three;
            }
            wrong |= total(row) ^ FULL;
        }
        for (int stack = 0; stack < 3; stack++) {
            wrong |= total(boxes[stack]) ^ FULL;
            columns[stack] += boxes[stack];
        }
    }
    for (int stack = 0; stack < 3; stack++) wrong |= columns[stack] ^ FULL * THREE;
    return !wrong;
}
