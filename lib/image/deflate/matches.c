/* The thorough search: hash chains with one byte of lookahead. Filtered bytes make cheap literals,
 * so a match is judged by the bits that it saves, and not by its length. */
#include "image/deflate/block.h"

#include "core/util.h"

enum {
    HASH_BITS = 15,
    HASHED_SIZE = 8,    /* so that the chains hold only promising places */
    SHORTEST_MATCH = 4, /* pays only if it is near, so just the nearest is tried */
    USUAL_TRIES = 24,
    MAX_TRIES = 128,
    BYTES_PER_SPARE_TRY = 4,
    BLOCK_LITERALS = 1 << 14, /* a block ends when it has this many, */
    BLOCK_MATCHES = 4096,     /* or this many */
};

typedef struct search {
    const uint8_t *data;
    uint32_t size;
    uint32_t hashed; /* how far the chains have come */
    uint32_t spare_tries;
    uint8_t literal_prices[256], length_prices[MAX_MATCH + 1], distance_prices[DISTANCE_SYMBOLS];
    uint32_t heads[1 << HASH_BITS]; /* the latest position with each hash, plus WINDOW_SIZE */
    uint32_t short_heads[1 << HASH_BITS];
    uint32_t chains[WINDOW_SIZE]; /* the position before each, with the same hash */
    frag_match matches[BLOCK_MATCHES];
} search;
_Static_assert(sizeof(search) <= SEARCH_SIZE, "the search must fit in the piece's work");

typedef struct candidate {
    uint32_t length, distance;
    int saving;
} candidate;

static uint32_t common_length(const uint8_t *at, uint32_t distance, uint32_t limit) {
    uint32_t length = 0;
    uint64_t difference = 0;
    while (length < limit &&
           !(difference = frag_load_le64(at + length) ^ frag_load_le64(at + length - distance)))
        length += 8;
    if (difference) length += (uint32_t)__builtin_ctzll(difference) / 8;
    return length < limit ? length : limit;
}

static uint32_t hash(const uint8_t *bytes, int size) {
    return (uint32_t)((frag_load_le64(bytes) << (64 - 8 * size)) * 0x9e3779b97f4a7c15 >>
                      (64 - HASH_BITS));
}

/* Returns the distance to the last place that may start a short match. */
static uint32_t hash_through(search *s, uint32_t last) {
    const uint8_t *data = s->data;
    uint32_t nearest = 0;
    for (uint32_t at = s->hashed; at <= last; at++) {
        uint32_t *head = &s->heads[hash(data + at, HASHED_SIZE)];
        uint32_t *short_head = &s->short_heads[hash(data + at, SHORTEST_MATCH)];
        s->chains[at % WINDOW_SIZE] = *head;
        nearest = *short_head;
        *head = *short_head = at + WINDOW_SIZE;
    }
    s->hashed = last + 1;
    return last + WINDOW_SIZE - nearest;
}

/* What the bytes would cost as literals. The first few stand for the rest, as a longer match nearly
 * always pays. */
static int literal_price(const search *s, uint32_t at, uint32_t length) {
    enum { PRICED = 8 };
    uint32_t total = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < PRICED; i++)
        total += s->literal_prices[s->data[at + i]] & -(uint32_t)(i < length);
    return (int)(total * (length > PRICED ? length : PRICED) / PRICED);
}

static void consider(const search *s, candidate *best, uint32_t at, uint32_t distance,
                     uint32_t limit) {
    uint32_t length = common_length(s->data + at, distance, limit);
    if (length <= best->length) return;
    int saving = literal_price(s, at, length) - s->length_prices[length] -
                 s->distance_prices[split_distance(distance).symbol];
    if (saving > best->saving) *best = (candidate){length, distance, saving};
}

/* Long matches save time, which then goes to deeper searches. In a tiled picture, those get past
 * the near copies of a tile's edge to the one that goes on longest. */
static bool take_spare_try(search *s, int tried) {
    if (s->spare_tries == 0 || tried >= MAX_TRIES) return false;
    s->spare_tries--;
    return true;
}

/* Nearer matches cost less and come first, so a later one has to be longer. */
static candidate find_match(search *s, uint32_t at, candidate best, int tries) {
    if (s->size - at < HASHED_SIZE) return best;
    const uint8_t *here = s->data + at;
    uint32_t limit = s->size - at < MAX_MATCH ? s->size - at : MAX_MATCH;
    uint32_t nearest = hash_through(s, at);
    if (at > 0 && memcmp(here, here - 1, SHORTEST_MATCH) == 0) consider(s, &best, at, 1, limit);
    if (best.length < HASHED_SIZE && nearest < WINDOW_SIZE &&
        memcmp(here, here - nearest, SHORTEST_MATCH) == 0)
        consider(s, &best, at, nearest, limit);
    uint32_t link = at;
    for (int tried = 0; best.length < limit && (tried < tries || take_spare_try(s, tried));
         tried++) {
        link = s->chains[link % WINDOW_SIZE];
        uint32_t distance = at + WINDOW_SIZE - link;
        if (distance >= WINDOW_SIZE) break;
        const uint8_t *tail = here + best.length + 1 - SHORTEST_MATCH;
        if (memcmp(tail, tail - distance, SHORTEST_MATCH) == 0)
            consider(s, &best, at, distance, limit);
    }
    return best;
}

/* Takes the match at `at`, or a better one that starts a little later. */
static frag_match match_lazily(search *s, uint32_t at, candidate best) {
    while (best.length < MAX_MATCH) {
        candidate later =
            find_match(s, at + 1, (candidate){best.length - 1, 0, best.saving}, USUAL_TRIES / 4);
        if (!later.distance) break;
        best = later, at++;
    }
    if (best.length == MAX_MATCH && best.distance <= 8) {
        /* A run goes on as far as it can, and only its end is worth finding again. */
        best.length = common_length(s->data + at, best.distance, s->size - at);
        s->hashed = at + best.length - HASHED_SIZE;
    }
    return (frag_match){at, at + best.length, best.distance};
}

/* Where matches keep failing to pay, the search first tries fewer and then skips bytes. */
static void parse_block(search *s, deflate_block *block) {
    uint32_t at = block->start, literals = 0;
    size_t count = 0;
    for (int misses = 0; at < s->size && count < BLOCK_MATCHES && literals < BLOCK_LITERALS;) {
        int tries = 2 + (USUAL_TRIES >> frag_int_min(misses / 2, 5));
        candidate best = find_match(s, at, (candidate){SHORTEST_MATCH - 1, 0, 0}, tries);
        if (best.distance) {
            s->matches[count] = match_lazily(s, at, best);
            s->spare_tries += (s->matches[count].end - at) / BYTES_PER_SPARE_TRY;
            at = s->matches[count++].end;
            misses = 0;
        } else {
            uint32_t step = (uint32_t)frag_int_min(1 + misses++ / 32, 7);
            at += step, literals += step;
        }
    }
    block->end = at < s->size ? at : s->size;
    block->match_count = count;
}

/* In bits. A symbol without a code gets an optimistic guess, or it would never be tried again. */
static uint8_t price(huffman_code code, uint32_t unused_size, uint32_t extra_size) {
    return (uint8_t)((code ? code_size(code) : unused_size) + extra_size);
}

/* Each block is parsed at the prices of the one before. */
static void learn_prices(search *s, const deflate_block *block) {
    for (int i = 0; i < 256; i++)
        s->literal_prices[i] = price(block->literals[i], MAX_CODE_SIZE, 0);
    for (uint32_t length = MIN_MATCH; length <= MAX_MATCH; length++) {
        split_number parts = split_length(length);
        s->length_prices[length] = price(block->literals[parts.symbol], 8, parts.extra_size);
    }
    for (uint32_t i = 0; i < DISTANCE_SYMBOLS; i++)
        s->distance_prices[i] = price(block->distances[i], 4, i < 2 ? 0 : i / 2 - 1);
}

/* The first has those of a sample of the bytes, all taken as literals. */
static void guess_prices(search *s, deflate_block *block) {
    uint32_t counts[256] = {0};
    for (uint32_t at = 0; at < s->size && at < 4 * BLOCK_LITERALS; at += 13) counts[s->data[at]]++;
    frag_huffman_build(block->literals, counts, 256, MAX_CODE_SIZE);
    learn_prices(s, block);
}

size_t frag_deflate_matches(uint8_t *out, frag_deflate_piece piece) {
    search *s = piece.work;
    memset(s, 0, offsetof(search, chains));
    s->data = piece.data;
    s->size = (uint32_t)piece.size;
    deflate_block block = {.piece = &piece, .matches = s->matches, .thorough = true};
    guess_prices(s, &block);
    bit_writer writer = {.at = out};
    for (; block.start < s->size; block.start = block.end) {
        parse_block(s, &block);
        frag_deflate_put_block(&writer, &block);
        learn_prices(s, &block);
    }
    return (size_t)(writer.at - out);
}
