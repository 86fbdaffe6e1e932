import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { problemSchema } from '@probectl/contracts';
import { jsonSchema } from './describe-operation.ts';

function describeApi(app: NestFastifyApplication): OpenAPIObject {
  const head = new DocumentBuilder()
    .setTitle('probectl')
    .setVersion('1')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'opaque' })
    .build();
  const { paths, components, ...document } = SwaggerModule.createDocument(app, head);
  const schemas = { ...components?.schemas, Problem: jsonSchema(problemSchema, 'output') };
  return {
    ...document,
    paths: Object.fromEntries(Object.entries(paths).filter(([path]) => path.startsWith('/v1/'))),
    components: { ...components, schemas },
  };
}

export function serveOpenApi(app: NestFastifyApplication): void {
  let document: OpenAPIObject | undefined;
  app
    .getHttpAdapter()
    .getInstance()
    .get('/openapi.json', () => (document ??= describeApi(app)));
}
