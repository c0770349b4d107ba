// targets: essl100 glsl110
#version 450
in vec2 at;
out vec4 color;

int pick(int k) {
    switch (k) {
    case 0: return 3;
    case 1:
    case 2: { k *= 5; break; }
    default: k = -k; break;
    case 7: k++;
    }
    return k;
}

void main() {
    int x = int(at.x), y = int(at.y);
    color = vec4(pick(x), 0.0, 0.0, 0.0);
    for (int i = 0; i < 4; i++) {
        switch (x++ + i) {
        case 2:
            switch (y) {
            case 1: break;
            case 4: if (i == 1) break; color.b += 1.0;
            case 5: color.b += 2.0; break;
            }
        case 3:
            int shared_later = 4;
            color.g += 1.0;
        default:
            shared_later = i;
            if (y == 2) break;
            color.g += float(shared_later);
        case 9:
            color.b += 4.0;
            break;
        case 10:
        case 12:
            color.a += 8.0;
            continue;
        }
        color.a += float(x);
    }
    switch (y) { default: color.r += 0.5; }
}
