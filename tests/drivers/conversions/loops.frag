// targets: essl100 webgl1
#version 450
in vec2 at;
out vec4 color;

int tests = 0;
bool counted(bool result) { tests++; return result; }

float series(int terms) {
    float sum = 0.0;
    while (terms-- > 0) sum += float(terms);
    return sum;
}

void main() {
    int x = int(at.x), y = int(at.y);
    float weights[6] = float[](1.0, 2.0, 3.0, 5.0, 8.0, 13.0);
    color = vec4(series(3) + series(5), 0.0, 0.0, 0.0);
    for (int i = 0; i < min(x, 9); i++) color.r += float(i);
    for (int i = 0; i < y % 7; i++) color.r += weights[i];
    int limit = x;
    if (limit > 5) limit = 5;
    for (int i = limit; i >= -2 && i > -y && limit >= 0; i -= 2) color.r += 0.25;
    int n = 0;
    do {
        n += 2;
        if (n == y) continue;
        color.g += float(n);
    } while (counted(n < x) && n < 10);
    int k;
    for (k = 1; counted(true) && k < 40; k *= 3) {
        if (k == x) continue;
        for (int j = 0; j < k && j < y; j++) color.b += 1.0;
    }
    int j;
    for (j = 0; j < 3; j = j + 1) color.b += weights[j];
    for (float t = 0.0; 1.0 > t; t += 0.25) color.a += t;
    for (;;) {
        if (n++ >= 0 && k > 0) { color.a += 1.0; }
        break;
    }
    color.a += float(tests * 10 + n + k);
}
