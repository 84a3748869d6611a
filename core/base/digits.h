/* Writing small numbers where printf would cost more than the rest of the work. */
#ifndef CORE_BASE_DIGITS_H
#define CORE_BASE_DIGITS_H

/* Writes `number` in decimal, with no NUL, and returns the end. */
static inline char *put_int(char *at, int number) {
    unsigned rest = number < 0 ? 0U - (unsigned)number : (unsigned)number;
    if (number < 0)
        *at++ = '-';
    char *end = at + 1;
    for (unsigned higher = rest / 10; higher > 0; higher /= 10)
        end++;
    for (char *digit = end; digit > at; rest /= 10)
        *--digit = (char)('0' + rest % 10);
    return end;
}

#endif
