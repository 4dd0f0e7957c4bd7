// Mistakes that must not compile. The compiler's errors must hold the words after each `error:`.

#include <lockstride.hpp>

using namespace lks;

// error: a float differs between machines
struct Floating {
    float speed;
};
LKS_SCHEMA(Floating, speed);

// error: a pointer is not rolled back
struct Pointing {
    int *target;
};
LKS_SCHEMA(Pointing, target);

// error: char and wchar_t differ between machines
struct Named {
    char name[8];
};
LKS_SCHEMA(Named, name);

// error: give this enum a base
enum Loose { only };
struct Choosing {
    Loose choice;
};
LKS_SCHEMA(Choosing, choice);

// error: decomposes into 2 elements
struct Forgetful {
    Fx listed, forgotten;
};
LKS_SCHEMA(Forgetful, listed);

// error: both it and its base class
struct Listed {
    Fx listed;
};
LKS_SCHEMA(Listed, listed);
struct Extended : Listed {
    Fx unlisted;
};
auto extended = pack(Extended());

// error: a struct adds members to its base, Bare
struct Bare {};
LKS_EMPTY_SCHEMA(Bare);
struct Filled : Bare {
    bool unlisted;
};
auto filled = pack(Filled());

// error: list the members of Full
struct Full {
    Fx speed;
};
LKS_EMPTY_SCHEMA(Full);

// error: describe this struct with LKS_SCHEMA
struct Undescribed {};
auto packed = pack(Undescribed());

// error: an _fx literal is a decimal number below
Fx vast = 2147483648_fx;

// error: Changing::simulate
struct Changing {
    void simulate(Sim &);
};
LKS_EMPTY_SCHEMA(Changing);
Prefab changing = Prefab("Changing").with(Changing());

// error: there is no callback named simulte
struct Misspelt {
    LKS_CALLBACK(simulte)(Sim &) const {}
};

// error: a behaviour with an Input needs simulate
struct Deaf {
    using Input = Changing;
    void update(const Input &, Sim &) const {}
};
LKS_EMPTY_SCHEMA(Deaf);
Prefab deaf = Prefab("Deaf").with(Deaf());

// error: belongs to rules, not to a behaviour
// error: belongs to the INPUT struct
// error: belongs to a behaviour, not to rules
struct Confused {
    void on_create(Sim &) const {}
    void on_start(Sim &) const {}
    void sanitize(PlayerId) {}
};
LKS_EMPTY_SCHEMA(Confused);
Prefab confused = Prefab("Confused").with(Confused());
auto ruled = GameBuilder().rules(Confused()).build();

// error: these rules have no callback
struct Lawless {
    void on_join(PlayerId, Bytes, Sim &) const {}
};
auto lawless = GameBuilder().rules(Lawless()).build();
