// Mistakes with invitations, and a relay that does not answer. `cargo xtask test nat` plays through
// a real one.

#include "check.h"

enum { FRAME_US = 10000, MAX_FRAMES = 10000 };

static const char *const INVITATION = "7QJ4-M2XD-0RKT-9BZE-RF5G-F7FD";

static void mistakes_are_named(const char *relay) {
    LksUdpTransport *udp;
    LksPeer peer;
    LksRelayFault fault;
    FAILS(LKS_INVALID_ARGUMENT, "no user", lks_udp_listen_with_relay("127.0.0.1", &udp, &error));
    FAILS(LKS_INVALID_ARGUMENT, "this has 8",
          lks_udp_connect_with_relay(relay, "7GQ4-M2XD", &udp, &error));
    FAILS(LKS_INVALID_ARGUMENT, "only through a relay", lks_udp_connect(INVITATION, &udp, &error));
    OK(lks_udp_listen("0", &udp, &error));
    FAILS(LKS_INVALID_ARGUMENT, "only through a relay",
          lks_udp_dial_invitation(udp, INVITATION, &peer, &error));
    OK(lks_udp_relay_fault(udp, &fault, &error));
    CHECK(fault == LKS_RELAY_NONE);
    lks_udp_free(udp);
}

static void a_silent_relay_is_reported(const char *relay) {
    LksUdpTransport *udp;
    LksPeer peer;
    LksRoute route;
    char text[128];
    uint8_t bytes[16];
    uint32_t length;
    OK(lks_udp_connect_with_relay(relay, INVITATION, &udp, &error));
    sprintf(text, " '%s'\r\n", INVITATION);
    OK(lks_udp_dial_invitation(udp, text, &peer, &error));
    OK(lks_udp_route_of(udp, peer, &route, &error));
    CHECK(peer == 0 && route == LKS_ROUTE_RELAYED);
    FAILS(LKS_NOT_FOUND, "peer 1", lks_udp_route_of(udp, 1, &route, &error));
    FAILS(LKS_INVALID_ARGUMENT, "only invitations", lks_udp_dial(udp, "9", &peer, &error));

    LksRelayFault fault = LKS_RELAY_NONE;
    for (int frame = 0; fault == LKS_RELAY_NONE; frame++) {
        CHECK(frame < MAX_FRAMES);
        OK(lks_udp_wait_for_frame(udp, FRAME_US, &error));
        OK(lks_udp_receive(udp, &peer, bytes, sizeof bytes, &length, &error));
        OK(lks_udp_relay_fault(udp, &fault, &error));
    }
    OK(lks_relay_fault_text(fault, text, sizeof text, &length, &error));
    CHECK(fault == LKS_RELAY_SILENT && strstr(text, "does not answer"));
    OK(lks_udp_invitation(udp, text, sizeof text, &length, &error));
    CHECK(text[0] == 0);
    for (fault = LKS_RELAY_SILENT; fault <= LKS_RELAY_UNANSWERED; fault++)
        OK(lks_relay_fault_text(fault, text, sizeof text, &length, &error));
    FAILS(LKS_INVALID_ARGUMENT, "fault", lks_relay_fault_text(fault, text, 128, &length, &error));
    lks_udp_free(udp);
}

int main(void) {
    LksUdpTransport *silent;
    char relay[96] = "game:secret@";
    uint32_t length;
    OK(lks_udp_listen("0", &silent, &error));
    OK(lks_udp_local_address(silent, relay + strlen(relay), 64, &length, &error));
    mistakes_are_named(relay);
    a_silent_relay_is_reported(relay);
    lks_udp_free(silent);
    return 0;
}
