using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// The views of a game without an engine's objects: copies of the templates that have a use for one.
    /// </summary>
    internal sealed class TemplateCopies : IViewFactory
    {
        private static readonly Callback[] ViewCallbacks =
        {
            Callback.UpdateView, Callback.OnShown, Callback.OnHidden, Callback.UpdateInput, Callback.GetFinalInput,
        };

        private readonly Game game;
        private readonly BehaviourKind[] wanted;

        private TemplateCopies(Game game, BehaviourKind[] wanted)
        {
            this.game = game;
            this.wanted = wanted;
        }

        /// <summary>Null if no behaviour needs a view.</summary>
        public static IViewFactory For(Game game)
        {
            BehaviourKind[] wanted = Array.FindAll(game.Behaviours, NeedsView);
            return wanted.Length == 0 ? null : new TemplateCopies(game, wanted);
        }

        public IView Show(in Shown shown)
        {
            Copies copies = null;
            foreach (BehaviourKind kind in game.KindsByPrefab[shown.Prefab.raw])
            {
                if (Array.IndexOf(wanted, kind) < 0) continue;
                if (!kind.ByPlacedObject.TryGetValue(shown.Id.raw, out Template template))
                {
                    template = kind.ByPrefab[shown.Prefab.raw];
                }
                (copies ??= new Copies()).Add(template.Behaviour.MakeCopy());
            }
            return copies;
        }

        public void Hide(IView view) { }

        private static bool NeedsView(BehaviourKind kind) => kind.First.Script == kind.First
            && (Array.Exists(ViewCallbacks, kind.Overrides)
                || Array.Exists(kind.Script.GetInterfaces(), Scripts.IsListener));

        private sealed class Copies : List<SimBehaviour>, IView
        {
            public IReadOnlyList<SimBehaviour> Behaviours => this;

            public void Place(in Shown shown) { }
        }
    }
}
