//! A player's name, a server's password, and a client's check of the server's key.

use lockstride::net::{
    Admission, Applicant, InputContext, JoinRequest, PublicKey, SessionCallbacks,
};
use lockstride::world::Outcome;
use subtle::ConstantTimeEq;

use crate::game::Bot;

#[derive(clap::Args)]
pub(crate) struct SignInArguments {
    /// What the other players see you as
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// The server's password. Other users of this machine can see a flag, but not the variable
    #[arg(long, value_name = "TEXT", env = "LOCKSTRIDE_PASSWORD", hide_env_values = true)]
    pub(crate) password: Option<String>,
    /// Join only a server that holds this public key, which `serve` prints
    #[arg(long, value_name = "KEY")]
    server_key: Option<PublicKey>,
}

impl SignInArguments {
    pub(crate) fn apply(&self, request: &mut JoinRequest) {
        request.payload = self.name.clone().unwrap_or_default().into_bytes();
        request.credentials = self.password.clone().unwrap_or_default().into_bytes();
        request.server_key = self.server_key;
    }
}

/// Plays a machine's bots, and on a server checks each client's password.
pub(crate) struct StationCallbacks {
    pub(crate) bot: Bot,
    pub(crate) password: Option<String>,
}

impl SessionCallbacks for StationCallbacks {
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        self.bot.get_final_input(input)
    }

    fn admit(&mut self, applicant: &mut Applicant) -> Admission {
        match &self.password {
            Some(password) if password.as_bytes().ct_ne(&applicant.credentials).into() => {
                Admission::Refuse("wrong password".into())
            }
            _ => Admission::Accept,
        }
    }
}
