// A literal has the first type that holds it, as in C.
TYPE(1, int);
TYPE(0x80000000, uint);
TYPE(2147483648, int64_t);
TYPE(0x8000000000000000, uint64_t);
TYPE(1u, uint);
TYPE(1l, int64_t);
TYPE(1.0, float);

void arithmetic(min16float h) {
    TYPE(h * 0.5, float);
}
