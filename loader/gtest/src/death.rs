//! Runs one death test's statement, in a load of the image that serves nothing else.

use anyhow::{Result, bail, ensure};
use gpuc_host::Stream;
use gpuc_proto::testing::{Fate, Kind};

use crate::Settings;
use crate::catalog::Call;
use crate::device::{Device, End, GridRequest, StopKind};
use crate::image::{Image, Started};
use crate::plan::Plan;
use crate::service::{Death, Role};

/// Sets the test up, and runs it until the statement. The service's role must be [`Role::Child`].
pub async fn run_death_test(device: &mut impl Device, settings: &Settings<'_>) -> Result<Death> {
    let service = settings.service;
    let Role::Child(wanted) = service.role else {
        bail!("this load of the image is for no death test");
    };
    // The parent has shown all that comes before the statement.
    for stream in [Stream::Stdout, Stream::Stderr] {
        service.streams.start(stream);
    }
    let (mut image, running) = (Image::new(device, settings), wanted.running);
    let Started::Ready(catalog, _) = image.start().await? else {
        bail!("a second load of the image has not reached RUN_ALL_TESTS()");
    };
    let suite = catalog.suites.get(running.suite);
    let test = suite.and_then(|suite| suite.tests.get(running.test));
    let (Some(suite), Some((test, body))) = (suite, test.and_then(|it| Some((it, it.body?))))
    else {
        bail!("a second load of the image has declared other tests");
    };
    image.seed = running.seed;
    let plan = Plan::new(&catalog, settings.flags);
    image.journal.list(&plan);
    image.journal.order(&plan, 0);
    for hooks in &catalog.environments {
        set_up(&mut image, hooks.set_up).await?;
    }
    image.journal.enter(Some(running.suite), None);
    set_up(&mut image, suite.hooks.set_up).await?;
    image.journal.enter(Some(running.suite), Some(running.test));
    image.update().await?;

    image.running = Some(running);
    let launched = image.launch_call(body, test.grid, image.deadline()).await?;
    ensure!(
        service.state().has_executed,
        "a second run of the test has not reached it; a death test must not depend on earlier \
         tests or on chance"
    );
    let mut text = service.streams.end(Stream::Stderr).unwrap_or_default();
    let survival = (launched.declarations.iter()).find(|item| item.kind == Kind::Survival);
    if let Some(item) = survival {
        let fate = Fate::from_repr(item.line as u8).filter(|&fate| fate == Fate::Returned);
        return Ok(Death::of(fate.unwrap_or(Fate::Lived), text));
    }
    let (status, message) = match launched.end {
        // The statement has ended only its thread.
        End::Returned(_) => return Ok(Death::of(Fate::Lived, text)),
        End::Failed(error) => return Err(error),
        End::Stopped(StopKind::Hang, message, _) => bail!(message),
        End::Stopped(StopKind::Exit, _, status) => (i32::from(status) << 8, None),
        End::Stopped(StopKind::Signal(number), ..) => (number, None),
        End::Stopped(StopKind::FailedCheck, message, _) => (libc::SIGABRT, Some(message)),
        // The simulator's report quotes the test's line, where any pattern would find itself.
        End::Stopped(StopKind::Crash, ..) => (libc::SIGSEGV, None),
    };
    text.extend(message.iter().flat_map(|it| it.bytes().chain([b'\n'])));
    let fate = Fate::Died;
    Ok(Death { fate, status, text })
}

async fn set_up(image: &mut Image<'_, impl Device>, call: Option<Call>) -> Result<()> {
    if let Some(call) = call {
        image.update().await?;
        let deadline = image.deadline();
        (image.call(call, GridRequest::ONE_THREAD, deadline, None)).await?;
    }
    ensure!(image.is_alive(), "the test's set-up has not returned");
    Ok(())
}
