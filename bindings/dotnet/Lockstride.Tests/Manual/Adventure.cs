using System;

namespace Lockstride.Tests.Manual
{
    [Serializable]
    public struct Item
    {
        public ushort Kind;
        public int Count;
    }

    public struct BagState
    {
        public FixedText32 Owner;
        public FixedList16<Item> Items;
        public Optional<Item> InHand;
        public FixedMap64<FixedText32, int> Scores;
    }

    public sealed class Bag : SimBehaviour<BagState>
    {
        public FixedText32 DefaultName = "Guest";
        public FixedList4<Item> Starter = new FixedList4<Item> { new Item { Kind = 1, Count = 5 } };

        protected override void OnCreate(ref BagState bag, Sim sim)
        {
            bag.Owner = DefaultName;
            bag.Owner.Append(sim.Owner.Seat + 1);
            foreach (Item item in Starter) bag.Items.Add(item);
            bag.Items[0].Count++;
            bag.InHand = bag.Items[0];
            bag.Scores.GetOrAdd(bag.Owner) += 10;
        }
    }

    public struct Damage { public int Amount; }

    public struct Strike { public ObjectId Target; }

    public sealed class Health : SimBehaviour<int>
    {
        public int Armour = 10;

        protected override int GetInitialState() => 100;

        protected override void Subscribe(Subscriptions<int> signals) => signals.On<Damage>(OnDamage);

        private void OnDamage(in Damage damage, ref int points, Sim sim)
        {
            points -= damage.Amount - Armour;
            if (points <= 0) sim.Delete();
        }
    }

    // To send one: session.Send(session.LocalPlayer, new Strike { Target = target })
    public sealed class Arena : GameRules
    {
        protected override void HandleCommands(CommandHandlers commands) => commands.On<Strike>(OnStrike);

        private void OnStrike(PlayerId player, in Strike strike, Sim sim) =>
            sim.Signal(strike.Target, new Damage { Amount = 60 });
    }
}
