float bands(float value, int count) {
    return floor(value * float(count)) / float(max(count, 1));
}
