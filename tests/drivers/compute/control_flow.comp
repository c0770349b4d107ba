#version 450
#include "expect.glsl"

int trace = 0;
bool note(int digit, bool result) { trace = trace * 10 + digit; return result; }

int falls(int x) {
    int sum = 0;
    switch (x) {
    case 1: sum += 1;
    case 2: case 3: int late = 10; sum += late; break;
    default: sum += 100;
    case 4: late = 1000; sum += late; if (x == 4) break;
    case -5: return sum + 5;
    }
    return sum;
}

int no_default(uint x) {
    switch (x) { case 0u: x += 7u; case 0xffffffffu: return int(x) + 1; case 3u: { break; } }
    return -9;
}

int plain(int x) {
    switch (x) { case 0: if (x == 0) return 5; else return 6; default: case 7: return 8; case 1: return 9; }
}

int first_multiple(int of) {
    for (int i = 1; ; i++) { if (i % of == 0) return i; }
}

#define TEST(n) if (x == n) { y = n * 2; } else
#define TEN(n) TEST(n##0) TEST(n##1) TEST(n##2) TEST(n##3) TEST(n##4) TEST(n##5) TEST(n##6) TEST(n##7) TEST(n##8) TEST(n##9)
int long_chain(int x) {
    int y;
    TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) y = -1;
    return y;
}

void main() {
    EXPECT(falls(N(1)), 11);
    EXPECT(falls(N(3)), 10);
    EXPECT(falls(N(4)), 1000);
    EXPECT(falls(N(9)), 1105);
    EXPECT(falls(N(-5)), 5);
    EXPECT(no_default(uint(N(0))), 8);
    EXPECT(no_default(uint(N(-1))), 0);
    EXPECT(no_default(uint(N(3))) + no_default(uint(N(4))), -18);
    EXPECT(plain(N(0)) * 100 + plain(N(7)) * 10 + plain(N(1)), 589);
    EXPECT(first_multiple(N(7)), 7);

    int sum = 0;
    for (int i = 0; i < N(10); i++) { if (i == 2) continue; if (i == 6) break; sum += i; }
    EXPECT(sum, 13);

    int rounds = 0;
    do { rounds++; if (rounds < 3) continue; rounds += 10; } while (rounds < N(2));
    EXPECT(rounds, 2);
    do { rounds += 5; break; } while (true);
    EXPECT(rounds, 7);
    while (bool more = rounds < N(10)) rounds += int(more) * 2;
    EXPECT(rounds, 11);

    sum = 0;
    for (int i = 0; i < N(6); i++) {
        switch (i) { case 0: continue; case 1: sum += 1; case 2: sum += 10; break; case 4: for (;;) break; continue; }
        sum += 100;
    }
    EXPECT(sum, 421);

    sum = 0;
    for (int i = 0; i < N(3); i++) {
        switch (i) { default: switch (sum++) { case 1: continue; } sum += 10; break; case 0: sum++; }
        sum += 100 * i;
    }
    EXPECT(sum, 213);

    rounds = 0;
    do { int rounds = 100; if (rounds > N(0)) continue; } while (++rounds < N(3));
    EXPECT(rounds, 3);

    sum = 0;
    for (int i = 0, j = 5; note(1, i < j) && note(2, j > N(3)); i += note(3, true) ? 1 : 2, j--) sum++;
    EXPECT(trace, 12312312);

    sum = 0;
    for (int i = 0; i < N(3); i++) { int fresh = 0; for (int j = 0; j <= i; j++) fresh++; sum = sum * 10 + fresh; }
    EXPECT(sum, 123);

    trace = 0;
    bool either = note(1, N(0) == 1) && note(2, true) || note(3, true) || note(4, true) ^^ note(5, true);
    EXPECT(trace * 10 + int(either), 131);
    trace = 0;
    N(1) == 1 ? note(6, true) : note(7, true);
    EXPECT((note(8, false), trace), 68);

    sum = 0;
    for (int i = 0; i < N(3); i++) sum = sum * 1000 + long_chain(i == 0 ? 89 : i == 1 ? 10 : 45);
    EXPECT(sum, 178020090);
    EXPECT(long_chain(N(5)), -1);
}
