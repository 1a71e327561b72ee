//! Announces each step of a run: on the console, or to the image's listeners, of which the console is one.

use anyhow::Result;
use gpuc_proto::testing::Event;

use crate::console::Console;
use crate::device::Device;
use crate::image::Image;
use crate::outcome::Outcome;

/// `print` writes the console's lines for the event. They depend on `subject`, which gets the
/// failures of the listeners that come before the console.
pub async fn announce<D: Device, T: AsMut<Outcome>>(
    (image, console): (&mut Image<'_, D>, &Console<'_>),
    event: Event,
    subject: &mut T,
    print: impl Fn(&Console, &T) -> Result<()>,
) -> Result<()> {
    if !image.journal.is_kept {
        return print(console, subject);
    }
    for turn in 0.. {
        let text = console.text_of(|console| print(console, subject))?;
        let (found, has_more) = image.notify(Some((event, turn)), text).await?;
        record((image, console), subject.as_mut(), found).await?;
        if !has_more {
            break;
        }
    }
    Ok(())
}

/// Announces the results of a launch, and adds them to `outcome`.
pub async fn record<D: Device>(
    (image, console): (&mut Image<'_, D>, &Console<'_>),
    outcome: &mut Outcome,
    mut found: Outcome,
) -> Result<()> {
    // A listener's own failures here are only printed, or it would hear of them without end.
    let mut of_listeners = Outcome::default();
    for entry in &found.entries {
        if !image.journal.is_kept {
            console.finding(entry)?;
            continue;
        }
        image.journal.add_part(entry);
        for turn in 0.. {
            let text = console.text_of(|console| console.finding(entry))?;
            let (more, has_more) = image.notify(Some((Event::PartResult, turn)), text).await?;
            of_listeners.extend(more);
            if !has_more {
                break;
            }
        }
    }
    console.findings(&of_listeners)?;
    (of_listeners.entries.iter()).for_each(|entry| image.journal.add_part(entry));
    found.extend(of_listeners);
    found.entries.retain(|entry| !entry.is_success());
    outcome.extend(found);
    Ok(())
}
