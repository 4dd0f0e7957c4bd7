// The types. Each is a struct of its own, so give one a name with `typedef` to use it twice.
#define LKS_LIST(Item, capacity) struct { uint32_t length; Item items[capacity]; }
#define LKS_SET(Key, capacity) struct { uint32_t length; Key keys[capacity]; }
#define LKS_MAP(Key, Value, capacity)                                                              \
    struct { uint32_t length; Key keys[capacity]; Value values[capacity]; }
#define LKS_OPTIONAL(Value) struct { uint32_t has_value; Value value; }

// Up to `capacity` bytes of UTF-8, and a zero byte after them.
#define LKS_TEXT(capacity) struct { uint32_t length; char bytes[(capacity) + 1]; }

// Initializes an `LKS_TEXT` from a string literal.
#define LKS_TEXT_OF(literal) {sizeof("" literal) - 1, literal}

// The row for a member that is text.
#define LKS_TEXT_FIELD(Struct, member)                                                             \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_TEXT, NULL, sizeof(((Struct *)0)->member.bytes) - 1, 0)

// The row for a list. The row for `member.items[0]` must follow it.
#define LKS_LIST_FIELD(Struct, member)                                                             \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_LIST, NULL, LKS_COUNT(((Struct *)0)->member.items), 0)

// The row for a set. The row for `member.keys[0]` must follow it.
#define LKS_SET_FIELD(Struct, member)                                                              \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_SET, NULL, LKS_COUNT(((Struct *)0)->member.keys), 0)

// The row for a map. The rows for `member.keys[0]` and `member.values[0]` must follow it.
#define LKS_MAP_FIELD(Struct, member)                                                              \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_MAP, NULL, LKS_COUNT(((Struct *)0)->member.keys), 0)

// The row for an optional value. The row for `member.value` must follow it.
#define LKS_OPTIONAL_FIELD(Struct, member)                                                         \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_OPTIONAL, NULL, 1, 0)

// The row for a fixed array of collections. The row for `member[0]` must follow it.
#define LKS_COLLECTIONS_FIELD(Struct, member)                                                      \
    LKS_FIELD_OF(Struct, member, LKS_TYPE_ARRAY, NULL, LKS_COUNT(((Struct *)0)->member), 0)

// The length of an array, which for `items` or `keys` is the capacity.
#define LKS_COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

// The first four arguments of this chapter's functions. `whole` points to the struct.
#define LKS_MEMBER(schema, whole, member) (schema), (whole), sizeof *(whole), &(whole)->member
