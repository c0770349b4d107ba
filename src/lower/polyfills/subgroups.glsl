// Subgroup functions in terms of those that every language has. polyfill.rs explains the sections.

//# subgroupAllEqual
bool all_equal(First x) { return subgroupAll(x == subgroupBroadcastFirst(x)); }

//# subgroupInclusiveAdd
Result inclusive_sum(First x) { return subgroupExclusiveAdd(x) + x; }

//# subgroupInclusiveMul
Result inclusive_product(First x) { return subgroupExclusiveMul(x) * x; }

//# scan
// A tree of shuffles would read invocations that are not active.
Result scan_subgroup(First x SIZE) {
    Result total = Result(IDENTITY);
    uvec4 waiting = subgroupBallot(true);
    for (uint word = 0u; word < 4u; word++) {
        for (uint rest = waiting[word]; rest != 0u; rest &= rest - 1u) {
            uint lane = word * 32u + uint(findLSB(rest));
            Result other = subgroupShuffle(x, lane);
            if (COUNTS)
                total = COMBINED(total, other);
        }
    }
    return total;
}

//# subgroupRotate
Result rotate_subgroup(First x, uint by) {
    return subgroupShuffle(x, gl_SubgroupInvocationID + by & gl_SubgroupSize - 1u);
}

//# subgroupClusteredRotate
Result rotate_cluster(First x, uint by, uint size) {
    return subgroupShuffle(x, gl_SubgroupInvocationID + by & size - 1u | gl_SubgroupInvocationID & ~(size - 1u));
}

//# ballotARB
Result wide_ballot(bool vote) { return packUint2x32(subgroupBallot(vote).xy); }

//# subgroupBallotBitExtract
bool ballot_bit(uvec4 ballot, uint lane) { return (ballot[lane / 32u] >> lane % 32u & 1u) != 0u; }

//# subgroupInverseBallot
bool own_ballot_bit(uvec4 ballot) { return subgroupBallotBitExtract(ballot, gl_SubgroupInvocationID); }

//# lanes_below
// Shifted in two steps, since a shift by 32 is undefined.
uvec4 lanes_below(uint lane) {
    uvec4 counts = uvec4(clamp(int(lane) - ivec4(0, 32, 64, 96), 0, 32));
    return ~(uvec4(0xffffffffu) << counts / 2u << counts - counts / 2u);
}

//# subgroupBallotBitCount
uint count_ballot(uvec4 ballot) {
    ivec4 counts = bitCount(ballot & lanes_below(gl_SubgroupSize));
    return uint(counts.x + counts.y + counts.z + counts.w);
}

//# subgroupBallotInclusiveBitCount
uint count_ballot_through(uvec4 ballot) {
    return subgroupBallotBitCount(ballot & lanes_below(gl_SubgroupInvocationID + 1u));
}

//# subgroupBallotExclusiveBitCount
uint count_ballot_before(uvec4 ballot) {
    return subgroupBallotBitCount(ballot & lanes_below(gl_SubgroupInvocationID));
}

//# subgroupBallotFindLSB
// A word with no bit gives -1, which is the highest unsigned number.
uint first_in_ballot(uvec4 ballot) {
    uvec4 lanes = uvec4(findLSB(ballot) | ivec4(0, 32, 64, 96));
    return min(min(lanes.x, lanes.y), min(lanes.z, lanes.w));
}

//# subgroupBallotFindMSB
uint last_in_ballot(uvec4 ballot) {
    ivec4 lanes = findMSB(ballot & lanes_below(gl_SubgroupSize)) | ivec4(0, 32, 64, 96);
    return uint(max(max(lanes.x, lanes.y), max(lanes.z, lanes.w)));
}

//# mask
uvec4 subgroup_mask(uint id) { return lanes_below(END) & ~lanes_below(FIRST); }
