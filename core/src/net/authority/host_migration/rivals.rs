//! Split-brain resolution: of two hosts of one match that hear each other, one steps down.
//!
//! The host of the lower epoch decides. It steps down unless more players are with it than with its
//! rival. Otherwise it raises its epoch past the rival's, and the rival decides in turn.

use super::Hosting;
use crate::net::Endpoint;
use crate::net::authority::clients::ClientTable;
use crate::net::wire::gossip::Announcement;

/// A rival that has not announced itself for this long is gone.
const FORGET_US: u64 = 2_000_000;

pub(super) struct Rival {
    announcement: Announcement,
    since_us: u64,
    heard_us: u64,
}

impl Hosting {
    pub(super) fn handle_rival(&mut self, endpoint: &Endpoint, announcement: Announcement) {
        let now_us = endpoint.now_us;
        match self.rivals.iter_mut().find(|it| it.announcement.host == announcement.host) {
            Some(rival) => (rival.announcement, rival.heard_us) = (announcement, now_us),
            None => self.rivals.push(Rival { announcement, since_us: now_us, heard_us: now_us }),
        }
    }

    /// The rival that this host is to step down for, if there is one.
    pub(crate) fn poll_rival(
        &mut self,
        endpoint: &mut Endpoint,
        clients: &ClientTable,
    ) -> Option<Announcement> {
        let (now_us, settings) = (endpoint.now_us, &endpoint.settings);
        let is_away = |key| clients.standings().any(|it| it.key == key && it.standing.has_seats);
        self.rivals.retain(|it| now_us - it.heard_us < FORGET_US && is_away(it.announcement.host));
        // A host that wakes from a freeze reads old packets, and must first see who has gone.
        let settled = |it: &&Rival| it.heard_us - it.since_us >= settings.host_timeout_us * 3 / 4;
        let rank = |it: &Announcement| (it.epoch, it.host.0);
        let rival =
            self.rivals.iter().filter(settled).map(|it| it.announcement).max_by_key(rank)?;
        if rank(&rival) < (self.succession.epoch, self.succession.host.0) {
            return None;
        }
        let all = 1 + clients.standings().filter(|member| member.standing.has_seats).count();
        if all == 2 && !settings.allow_lone_survivor {
            return None;
        }
        // A modified client could claim any support, so only the players missing here can count.
        let support = self.support(endpoint, clients);
        if usize::from(rival.support).min(all - support) >= support {
            return Some(rival);
        }
        self.set_epoch(endpoint, rival.epoch.saturating_add(1));
        self.rivals.clear();
        None
    }
}
