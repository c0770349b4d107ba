// `EXPECT(expression, number);` stands on a line of its own, and the host compares the two.
//
// Each word of a uniform, push constant or storage block starts as the float that is its offset in bytes.
// A block whose name starts with `Written` starts empty: every word that is written must be its own offset,
// and a comment gives their number.
layout(std430, set = 0, binding = 0) buffer Results { int results[]; };

#define EXPECT(found, known) results[__LINE__] = int(found)

// Numbers that the optimiser cannot know.
#define N(number) (results[0] + (number))
#define F(number) (float(results[0]) + (number))
