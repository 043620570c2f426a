// Draws a race's frames, which storyboard.py describes.

class Stage {
  #list = element("ol");
  #actors;

  constructor(container, replay) {
    this.#actors = replay.actors;
    container.append(this.#list);
  }

  show({ frame }) {
    const cars = this.#actors.map((actor, index) => ({ ...actor, ...frame.get(String(index)) }));
    const running = cars.filter((car) => ["running", "finished"].includes(car.status));
    running.sort((first, second) => first.rank - second.rank);
    this.#list.replaceChildren(...running.map((car) => element("li", {}, `${car.name} ${car.distance}`)));
  }
}
