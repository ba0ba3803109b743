import { Box, Group, Stack, Tabs, Text, Title } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import { useSearchParams } from 'react-router';

interface Headed {
  readonly title: string;
  readonly description?: ReactNode;
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

function Heading({ title, description, actions, order }: Headed & { order: 1 | 2 }): ReactNode {
  return (
    <Group justify="space-between" gap="sm">
      <Box flex="1 1 240px">
        <Title order={order}>{title}</Title>
        {description && (
          <Text c="dimmed" mt={2} size={order === 1 ? 'md' : 'sm'}>
            {description}
          </Text>
        )}
      </Box>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
  );
}

export function Page({ children, ...heading }: Headed): ReactNode {
  return (
    <Stack gap="lg" maw={1320} mx="auto">
      <title>{`${heading.title} · Govern`}</title>
      <Heading order={1} {...heading} />
      {children}
    </Stack>
  );
}

interface PanelProps extends Partial<Headed> {
  /** Filters, above the content. */
  readonly bar?: ReactNode;
  /** The content is not a table, which reaches the panel's edges. */
  readonly padded?: boolean;
}

export function Panel({ title, bar, padded, children, ...heading }: PanelProps): ReactNode {
  return (
    <section className="panel" aria-label={title}>
      {title && (
        <div className="panel-bar">
          <Heading order={2} title={title} {...heading} />
        </div>
      )}
      {bar && (
        <Group className="panel-bar" gap="xs" align="flex-end">
          {bar}
        </Group>
      )}
      {padded ? <Stack p="md">{children}</Stack> : children}
    </section>
  );
}

interface Tab {
  readonly id: string;
  readonly label: string;
  readonly content: ReactNode;
}

/** The chosen tab is kept in the URL. Other parameters belong to one tab, unless `shared`. */
export function PageTabs({ tabs, shared }: { tabs: readonly (Tab | false)[]; shared?: boolean }): ReactNode {
  const [search, setSearch] = useSearchParams();
  const shown = tabs.filter((tab) => tab !== false);
  const chosen = shown.find(({ id }) => id === search.get('tab')) ?? shown[0];
  // The address itself, since a filter may have changed since this render.
  const kept = (): object => (shared ? Object.fromEntries(new URLSearchParams(location.search)) : {});
  return (
    <Tabs value={chosen?.id} onChange={(tab) => tab && setSearch({ ...kept(), tab })}>
      <Tabs.List>
        {shown.map(({ id, label }) => (
          <Tabs.Tab key={id} value={id} fw={540}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {shown.map(({ id, content }) => (
        <Tabs.Panel key={id} value={id} pt="lg">
          <Stack gap="lg">{content}</Stack>
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}

/** Labelled values. An empty one is left out. */
export function Facts({ of }: { of: Readonly<Record<string, ReactNode>> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(of)
        .filter(([, value]) => Boolean(value) || value === 0)
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

/** A quiet second line. */
export function Hint({ children }: { children: ReactNode }): ReactNode {
  return children ? (
    <Text component="div" size="xs" c="dimmed" lh={1.5}>
      {children}
    </Text>
  ) : null;
}
